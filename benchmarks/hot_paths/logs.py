"""Logs of hands, through the command line's own entry point and through Python."""

import contextlib
import io
import json
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import zjh
from deals import random_deals
from hot_paths.registry import Run, hot_path

Deals = list[list[str]]

DIFFERENT_DEALS = 4_000  # making more would take long under valgrind


def repeated(items: list[Any], count: int) -> list[Any]:
    return (items * (count // len(items) + 1))[:count]


def texts(count: int, seats: int, style: Any = "ascii") -> Deals:
    names = [zjh.format_card(card, style) for card in range(52)]
    different = random_deals(min(count, DIFFERENT_DEALS), seats).tolist()
    deals = [[" ".join(names[card] for card in hand) for hand in deal] for deal in different]
    return repeated(deals, count)


def write(name: str, lines: Iterable[str], encoding: str = "utf-8") -> str:
    Path(name).write_text("\n".join(lines) + "\n", encoding)
    return name


def plain_lines(count: int) -> str:
    return write("log.txt", (hand for (hand,) in texts(count, 1)))


def chinese_csv(count: int, encoding: str = "utf-8") -> str:
    deals = texts(min(count, DIFFERENT_DEALS), 2, "chinese")
    rows = [f"{game},{a},{b}" for game, (a, b) in enumerate(deals, 80_000_000)]
    return write("log.csv", ["id,东家,西家", *repeated(rows, count)], encoding)


def gbk_csv(count: int) -> str:
    return chinese_csv(count, "gbk")


def row_for_each_hand(count: int) -> str:
    rows = (
        f"{game},u{(game * 7 + seat) % 200},{hand}"
        for game, deal in enumerate(texts(count, 3))
        for seat, hand in enumerate(deal)
    )
    return write("log.csv", ["game,uid,cards", *rows])


def flat_records(count: int) -> list[dict[str, Any]]:
    return [
        {"game": game, "east": a, "south": b, "west": c}
        for game, (a, b, c) in enumerate(texts(count, 3))
    ]


def flat_json(count: int) -> str:
    return write("log.jsonl", map(json.dumps, flat_records(count)))


def nested_json(count: int) -> str:
    records = (
        {"game": game, "hands": [hand.split() for hand in deal]}
        for game, deal in enumerate(texts(count, 3))
    )
    return write("log.jsonl", map(json.dumps, records))


def arrow_table(count: int) -> Any:
    import pyarrow

    return pyarrow.Table.from_pylist(flat_records(count))


def parquet(count: int) -> str:
    import pyarrow.parquet

    pyarrow.parquet.write_table(arrow_table(count), "log.parquet")
    return "log.parquet"


@hot_path("eval_plain_lines", 200_000, plain_lines, "")
@hot_path("eval_chinese_csv", 25_000, chinese_csv, "")
@hot_path("eval_gbk_csv", 15_000, gbk_csv, "")
@hot_path("eval_deal_column", 15_000, row_for_each_hand, "--deal-column game")
@hot_path("eval_flat_json_lines", 8_000, flat_json, "")
@hot_path("eval_nested_json_lines", 8_000, nested_json, "")
@hot_path("eval_parquet", 15_000, parquet, "", needs=("pyarrow",))
def evaluate_file(write_log: Callable[[int], str], flags: str, count: int) -> Run:
    from zjh.cli import main

    log = write_log(count)
    results = Path("results.parquet" if log.endswith(".parquet") else "results.csv")

    def run() -> int:
        with contextlib.redirect_stderr(io.StringIO()):
            status = main(["eval", log, *flags.split(), "-o", str(results)])
        results.unlink()  # replacing a file would make the system write it to disk
        return count if status == 0 else 0

    return run


@hot_path("read_plain_lines", 200_000, plain_lines, 1)
@hot_path("read_chinese_csv", 200_000, chinese_csv, 2)
def read_deals(write_log: Callable[[int], str], seats: int, count: int) -> Run:
    log = write_log(count)
    # With the encoding named, most of the work is the scanner's.
    return lambda: sum(len(part.cards) for part in zjh.read_deals(log, encoding="utf-8")) // seats


@hot_path("parse_hands", 200_000)
def parse_hands(count: int) -> Run:
    hands = [hand for (hand,) in texts(count, 1)]
    return lambda: len(zjh.parse_hands(hands))


@hot_path("evaluate_arrow_table", 15_000, needs=("pyarrow",))
def evaluate_frame(count: int) -> Run:
    table = arrow_table(count)
    return lambda: len(zjh.evaluate(table)) // 3


@hot_path("audit", 5_000, needs=("scipy",))
def audit(count: int) -> Run:
    log = row_for_each_hand(count)
    return lambda: zjh.audit(log, deal_column="game", player_column="uid").to_dict()["hands"] // 3
