"""Random deals in every form: the winners are right or the log is refused, whoever reads it."""

import csv
import gzip
import io
import json
import lzma
import random
import uuid
from typing import NamedTuple

import openpyxl
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from entry_points import read_everywhere, read_frame, suggested_pattern

import zjh

WANGHU = zjh.Codec.preset("wanghu")
NAMES = ["ann", "张三", "Asad", "红桃K", "ha ha ha", "O'Neil", "H5", "小王", "Jack", "=1+1", "a,b"]
REMARKS = ["", "nice hand", "哈哈 666", "I had AA, lol", "https://a.example/x?s=1", "wait 2s", "赢"]
LABELS = ["庄家：{}", "seat 1: {}", "{} (pair)", "{} -> wins", "10:00:01 {}", "[{}]*"]
SPELLINGS = {
    "ascii": " ".join,
    "packed": "".join,
    "chinese": lambda cards: zjh.Hand(cards).format("chinese"),
    "symbols": lambda cards: zjh.Hand(cards).format("symbols"),
    "list": list,
    "numbers": lambda cards: list(map(WANGHU.encode, cards)),
}


class Player(NamedTuple):
    name: str
    cards: list[str]
    hand: object  # as the log writes it


def cards_of(player, prefix):
    return {f"{prefix}card{n}": card for n, card in enumerate(player.cards, 1)}


# Each gives the records of one deal.
FLAT = {
    "a column for each hand": lambda deal: [{f"hand{s}": p.hand for s, p in enumerate(deal)}],
    "a column for each card": lambda deal: [
        {key: card for s, p in enumerate(deal) for key, card in cards_of(p, f"p{s}_").items()}
    ],
    "a row for each hand": lambda deal: [
        {"seat": s, "name": p.name, "cards": p.hand} for s, p in enumerate(deal)
    ],
}
NESTED = {
    "a list of hands": lambda deal: [{"hands": [p.hand for p in deal]}],
    "a banker": lambda deal: [{"banker": deal[0].hand, "hands": [p.hand for p in deal[1:]]}],
    "a list of players": lambda deal: [
        {"players": [{"name": p.name, "cards": p.hand} for p in deal]}
    ],
    "a field for each card": lambda deal: [{"players": [cards_of(p, "") for p in deal]}],
    "hands by player": lambda deal: [{"hands": {p.name: p.hand for p in deal}}],
}


def write_csv(records, rng):
    text = io.StringIO()
    writer = csv.DictWriter(text, list(records[0]), delimiter=rng.choice(",;\t|"))
    writer.writeheader()
    writer.writerows(records)
    return text.getvalue().encode(rng.choice(["utf-8", "utf-8-sig", "utf-16"]))


def write_workbook(records, rng):
    workbook, file = openpyxl.Workbook(), io.BytesIO()
    workbook.active.append(["Friday's games"] if rng.random() < 0.5 else [])
    for row in (records[0], *(record.values() for record in records)):
        workbook.active.append([str(cell) if type(cell) is list else cell for cell in row])
    workbook.save(file)
    return file.getvalue()


def write_json(records, rng):
    as_lines = "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)
    return rng.choice([as_lines, json.dumps(records), json.dumps({"deals": records})]).encode()


def write_parquet(records, rng):
    pq.write_table(pa.Table.from_pylist(records), file := io.BytesIO(), row_group_size=5)
    return file.getvalue()


def random_deals(rng, spelling, is_labelled):
    deals, seats, label = [], rng.randint(2, 6), rng.choice(LABELS)
    labelled_seat, first_labelled = rng.randrange(seats), rng.choice([0, 0, 7])
    for number in range(12):
        cards, names, deal = rng.sample(range(52), 3 * seats), rng.sample(NAMES, seats), []
        for seat, name in enumerate(names):
            own = rng.sample(str(zjh.Hand(cards[3 * seat : 3 * seat + 3])).split(), 3)
            hand = SPELLINGS[spelling](own)
            if is_labelled and seat == labelled_seat and number >= first_labelled:
                hand = label.format(hand)
            deal.append(Player(name, own, hand))
        deals.append(deal)
    return deals


def right_results(deals):
    """Each deal as a set of hands with their results, since rows and columns are shuffled."""
    results = set()
    for deal in deals:
        hands = [zjh.Hand(player.cards) for player in deal]
        winners = zjh.Evaluator().showdown(hands)
        won = "win" if len(winners) == 1 else "tie"
        results.add(
            frozenset((str(h), won if s in winners else "lose") for s, h in enumerate(hands))
        )
    return results


def results_in(rows):
    deals = {}
    for deal, _, hand, result in rows:
        deals.setdefault(deal, set()).add((hand, result))
    return set(map(frozenset, deals.values()))


def results_of(reading):
    return results_in((r["deal"], r["seat"], r["hand"], r["result"]) for r in reading.rows)


def shuffled_records(deals, shape, rng):
    records = []
    for number, deal in enumerate(deals):
        about = {
            "game": 7000 + number,
            "trace": str(uuid.UUID(int=rng.getrandbits(128))),
            "time": f"2026-03-01 10:{number:02}:11",
            "bet": rng.randint(1, 60),
            "remark": rng.choice(REMARKS),
        }
        records += [about | record for record in (FLAT | NESTED)[shape](deal)]
    rng.shuffle(records)
    keys = rng.sample(list(records[0]), len(records[0]))
    return [{key: record[key] for key in keys} for record in records]


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("shape", FLAT | NESTED)
def test_records(shape, seed, tmp_path):
    rng, is_labelled = random.Random(f"{shape} {seed}"), seed % 3 == 2
    is_text = is_labelled or shape.endswith("each card")
    spelling = rng.choice(list(SPELLINGS)[: 4 if is_text else None])
    deals = random_deals(rng, spelling, is_labelled)
    records, right = shuffled_records(deals, shape, rng), right_results(deals)
    options = {"codec": "wanghu"} if spelling == "numbers" else {}
    options |= {"deal_column": "game"} if shape == "a row for each hand" else {}

    write = rng.choice(
        [write_json, write_parquet, write_csv, write_workbook][: 2 + 2 * (shape in FLAT)]
    )
    (tmp_path / "log").write_bytes(
        rng.choice([bytes, gzip.compress, lzma.compress])(write(records, rng))
    )
    reading = read_everywhere(tmp_path / "log", **options)
    frame = rng.choice([pd.DataFrame, pl.DataFrame, pa.Table.from_pylist])(records)
    rows = read_frame(frame, **options)
    assert (rows is None) == bool(reading.refusal), reading.refusal
    if reading.refusal:
        assert is_labelled, reading.refusal
    else:
        assert results_of(reading) == results_in(rows) == right


@pytest.mark.parametrize("seed", range(18))
def test_lines(seed, tmp_path):
    rng, is_labelled = random.Random(seed), seed % 3 > 0
    deals = random_deals(rng, rng.choice(list(SPELLINGS)[:4]), is_labelled)
    between, remark = rng.choice([", ", "，", " | ", "\t", " vs "]), rng.choice(["", "  # 好牌"])
    text = "".join(between.join(player.hand for player in deal) + f"{remark}\n" for deal in deals)
    (tmp_path / "log").write_bytes(text.encode(rng.choice(["utf-8", "utf-16", "gb18030"])))
    reading = read_everywhere(tmp_path / "log")
    assert is_labelled or not reading.refusal
    if pattern := suggested_pattern(reading.refusal):
        reading = read_everywhere(tmp_path / "log", pattern=pattern)
        assert not reading.refusal
    assert reading.refusal or results_of(reading) == right_results(deals)
