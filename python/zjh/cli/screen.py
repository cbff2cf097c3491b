"""What `zjh play` shows its player, and how it reads their moves."""

import re
import time
import unicodedata
from typing import Any, Literal

from rich import box
from rich.console import Console
from rich.table import Table as Grid
from rich.text import Text

from zjh.cli.narration import Narrator
from zjh.cli.reasons import Referee
from zjh.cli.terminal import can_show
from zjh.errors import IllegalActionError
from zjh.table.events import Event
from zjh.table.moves import LegalAction
from zjh.table.views import SeatView, View
from zjh_fast.language import Language, phrase
from zjh_fast.ranking import Ranking

_MENU = {
    "look": phrase("look at your cards"),
    "call": phrase("call for {cost}"),
    "raise_to": phrase("raise the stake to N, {min_stake} to {max_stake}, for {cost} or more"),
    "rung": phrase("raise the stake to {min_stake} for {cost}"),
    "compare": phrase("compare with seat {target} for {cost}"),
    "all_in": phrase("go all in for {cost}"),
    "shove": phrase("shove for {cost}"),
    "fold": phrase("fold"),
}
# By a refusal's code, where the terminal can say it more simply than the game does.
_REFUSALS = {
    "bad_message": phrase("Type r with a stake, v with a seat, and any other move alone."),
    "bad_stake": phrase("That stake is outside the range."),
    "bad_target": phrase("Compare with another seat that is still in."),
    "too_early": phrase("It is too early in the game for that."),
    "already_looked": phrase("You have already looked."),
    "no_bets_left": phrase("You have no bets left."),
    "not_enough_chips": phrase("You don't have the chips for that."),
    "all_in_not_needed": phrase("All in is only for when you can pay for nothing else."),
}
# The first spelling of each is the key that the menu shows.
_SPELLINGS = {
    "look": ("l", "look", "看", "看牌"),
    "call": ("c", "call", "跟", "跟注"),
    "raise_to": ("r", "raise", "raiseto", "加", "加注", "加注到"),
    "compare": ("v", "vs", "compare", "比", "比牌"),
    "all_in": ("a", "allin", "孤注一掷"),
    "shove": ("s", "shove", "全压", "全押"),
    "show": ("w", "show", "亮", "亮牌"),
    "fold": ("f", "fold", "弃", "弃牌"),
    "quit": ("q", "quit", "exit", "退出"),
}
_KINDS = {word: kind for kind, words in _SPELLINGS.items() for word in words}
_MOVE = re.compile(r"(\D+?)(?<!-)(\d{1,30})?")
_RED_CARD = r"[0-9JQKA]+[♥♦]|(?:红桃|方块)[0-9JQKA]+|RJ|大王"
_PAUSE_SECONDS = 0.4


class Quit(Exception):
    """The player asked to stop, or their input ended."""


class Screen:
    """The terminal of the player in `seat`."""

    def __init__(self, lang: Literal["en", "zh"], seat: int, ranking: Ranking) -> None:
        self._lang, self._say, self._seat = lang, Language(lang), seat
        has_symbols = lang == "en" and can_show("♠♥♣♦")
        self._referee = Referee(ranking, self._say, "symbols" if has_symbols else None)
        self._console = Console(highlight=False, markup=False, emoji=False)
        self._narrator = Narrator(self._say, self._referee, you=seat)

    def start_game(self, number: int) -> None:
        self._narrator = Narrator(self._say, self._referee, you=self._seat)
        self._console.rule(self._say("Game {}", number))

    def say(self, text: str, *values: object) -> None:
        self._console.print(self._say(text, *values), style="bold")

    def refuse(self, error: IllegalActionError) -> None:
        """In the terminal's own words, where it has any that fit."""
        fits = error.code in _REFUSALS and not error.details.keys() & {"stakes", "rung"}
        text = self._say(_REFUSALS[error.code]) if fits else error.text(self._lang)
        self._console.print(text[0].upper() + text[1:], style="yellow")

    def tell(self, events: list[Event]) -> None:
        for event in events:
            for line in self._narrator.tell(event):
                self._console.print(_coloured(line))

    def tell_outcome(self, view: View, events: list[Event]) -> None:
        """End with the reason for the comparison or showdown that ended the game, if one did."""
        if view.reason not in ("fold", "void"):
            contests = [e for e in events if e.kind == "showdown" or e.loser is not None]
            for line in self._narrator.reasons(contests[-1], view.hands) if contests else ():
                self._console.print(line.lstrip())
        self._console.print(self._narrator.outcome(view), style="bold")

    def pause(self) -> None:
        """Let a person follow the bots' moves. A pipe is not kept waiting."""
        if self._console.file.isatty():
            time.sleep(_PAUSE_SECONDS)

    def show_turn(self, view: View) -> None:
        grid = Grid(box=box.SIMPLE_HEAD)
        say = self._say
        for column, heading in enumerate(("", say("Chips"), say("Paid"), "", say("Cards"))):
            grid.add_column(heading, justify="right" if column in (1, 2) else "left")
        for seat in view.seats:
            grid.add_row(*self._row(seat), style=None if seat.is_in else "dim")
        self._console.print(grid)
        if view.cap is None:
            self.say("Pot {}, stake {}", view.pot, view.stake)
        else:
            self.say("Pot {}, stake {}, cap {}", view.pot, view.stake, view.cap)
        menu = [self._menu_line(action) for action in view.legal_actions]
        menu.append((_SPELLINGS["quit"][0], say("quit")))
        width = max(4, *(len(key) for key, _ in menu))
        for key, text in menu:
            self._console.print(Text.assemble((f"  {key:<{width}} ", "bold cyan"), text))

    def ask_move(self, view: View) -> dict[str, Any]:
        """The player's next move as a message, which the game may still refuse."""
        while True:
            kind, number = self._read("> ")
            if kind is not None:
                return _message(kind, number, view)
            self._console.print(self._say("Type one of the moves listed."), style="yellow")

    def ask_to_show(self) -> bool:
        prompt = self._say("w shows everyone your hand, Enter keeps it hidden: ")
        return self._read(prompt)[0] == "show"

    def ask_to_go_on(self) -> None:
        self._read(self._say("Enter deals the next game, q quits: "))

    def _read(self, prompt: str) -> tuple[str | None, int | None]:
        try:
            line = input(prompt)
        except EOFError:
            self._console.print()
            raise Quit from None
        except UnicodeDecodeError:
            return None, None
        kind, number = _parse(line)
        if kind == "quit":
            raise Quit
        return kind, number

    def _menu_line(self, action: LegalAction) -> tuple[str, str]:
        """What to type, and what it does."""
        is_rung = action.kind == "raise_to" and action.min_stake == action.max_stake
        number = action.min_stake if is_rung else "N" if action.min_stake else action.target
        letter = _SPELLINGS[action.kind][0]
        text = self._say(_MENU["rung" if is_rung else action.kind], **action.to_dict())
        return letter if number is None else f"{letter} {number}", text

    def _row(self, seat: SeatView) -> tuple[str | Text, ...]:
        say = self._say
        playing = say("shoved") if seat.shoved else say("looked") if seat.looked else say("blind")
        state = playing if seat.is_in else say("out")
        cards = "" if seat.hand is None else _coloured(self._referee.hand(seat.hand))
        name = self._narrator.name(seat.seat).capitalize()
        return name, str(seat.stack), str(seat.paid), state, cards


def _parse(line: str) -> tuple[str | None, int | None]:
    # NFKC reads the full-width letters and digits of a Chinese input method.
    match = _MOVE.fullmatch(unicodedata.normalize("NFKC", line).strip(" \t\r\ufeff").lower())
    if match is None:
        return None, None
    word = re.sub(r"[\s_-]", "", match[1])
    return _KINDS.get(word), None if match[2] is None else int(match[2])


def _message(kind: str, number: int | None, view: View) -> dict[str, Any]:
    others = [seat.seat for seat in view.seats if seat.is_in and seat.seat != view.viewer]
    if kind == "compare" and number is None and len(others) == 1:
        number = others[0]
    return {"kind": kind, "target" if kind == "compare" else "stake": number}


def _coloured(line: str) -> Text:
    text = Text(line)
    text.highlight_regex(_RED_CARD, "red")
    return text
