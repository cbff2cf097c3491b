"""Which games of a log `zjh replay` is asked for."""

import argparse
import json
import re
from collections.abc import Callable, Iterator, Sequence
from itertools import islice

from zjh.cli.options import UsageError
from zjh.errors import ZjhError, quote
from zjh.logs.sinks.games import Record

_MOST_NAMED = 10  # games or keys in a message


def condition(text: str) -> int | tuple[str, str]:
    key, equals, value = text.replace("＝", "=").partition("=")
    if key and equals:
        return key, value
    if not re.fullmatch(r"\d{1,18}", text) or not int(text):
        raise argparse.ArgumentTypeError(
            f"{quote(text)} is neither a record's number, from 1, nor a key and its value, "
            "such as id=A17"
        )
    return int(text)


class Search:
    """The records that `--game` and `--player` ask for. If there is none, it says why."""

    def __init__(
        self,
        conditions: list[int | tuple[str, str]],
        player: str | None,
        notify: Callable[[str], None],
    ) -> None:
        numbers = {each for each in conditions if isinstance(each, int)}
        if len(numbers) > 1:
            raise UsageError("--game takes one number; replay each game by itself")
        self.number = min(numbers, default=None)
        self.skipped = 0
        self._labels = [each for each in conditions if isinstance(each, tuple)]
        self._player, self._notify = player, notify
        self._wanted_keys = {key for key, _ in self._labels}
        self._keys: dict[str, None] = {}  # the first that the log has, and any that is wanted

    def among(self, records: Iterator[Record]) -> Iterator[Record]:
        count = found = 0
        for count, record in enumerate(records, 1):
            if self.number in (None, count) and self._matches(record):
                found += 1
                yield record
            if count == self.number:
                break
        if not found:
            raise ZjhError(self._why_none(count))

    def skip(self, message: str) -> None:
        self.skipped += 1
        self._notify(f"skipped a record: {message}")

    def _matches(self, record: Record) -> bool:
        if not self._labels and self._player is None:
            return True
        if record.damage:
            self.skip(f"{record.place}: {record.damage}")
            return False
        if self._player is not None and not seats_of(self._player, record.players):
            return False
        if not self._labels:
            return True
        labels = record.labels
        for key in labels:
            if len(self._keys) < _MOST_NAMED or key in self._wanted_keys:
                self._keys[key] = None
        return all(key in labels and as_text(labels[key]) == value for key, value in self._labels)

    def _why_none(self, count: int) -> str:
        if not count:
            return "there is no saved game in the input"
        if self.number is not None and count < self.number:
            return f"there is no game {self.number}: the last record of the log is number {count}"
        for key, _ in self._labels if self._keys else ():
            if key not in self._keys:
                known = ", ".join(map(quote, islice(self._keys, _MOST_NAMED)))
                return f"no game has the key {quote(key)}; the games have {known}"
        wanted = [f"--game {self.number}"] if self.number else []
        wanted += [f"--game {quote(f'{key}={value}')}" for key, value in self._labels]
        wanted += [] if self._player is None else [f"--player {quote(self._player)}"]
        return f"no game in the log matches {' '.join(wanted)}"


def only_one(found: Iterator[Record], notify: Callable[[str], None]) -> Record:
    """A game may be exported twice, or be saved again as it goes on. Return its fullest save."""
    fullest, copies = next(found), 0
    for record in found:
        if record.continues(fullest) and len(record.actions) > len(fullest.actions):
            fullest = record
        elif not fullest.continues(record):
            others = [record, *islice(found, _MOST_NAMED - 1)]
            numbers = [str(each.number) for each in (fullest, *others)]
            numbers[_MOST_NAMED:] = ["..."] * (len(numbers) > _MOST_NAMED)
            raise UsageError(
                f"there are several games ({', '.join(numbers)}); choose one with --game N or "
                "--game KEY=VALUE, or list a player's games with --player NAME"
            )
        copies += 1
    if copies:
        notify(f"the log has this game {copies + 1} times, and this is its latest save")
    return fullest


def seats_of(name: str, players: Sequence[object]) -> list[int]:
    return [seat for seat, it in enumerate(players) if it is not None and str(it) == name]


def as_text(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
