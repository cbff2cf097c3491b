"""Any log gets a report, the same one however it is stored, and one that is safe to print."""

import io
import json
import re

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from simulated_logs import best_at_the_table, fair

import zjh
from zjh.cli import main

CONTROL_CODES = "\x1b[2J\x1b]0;x\x07\x9b\x08\u202e"


def texts(cards):
    return [str(zjh.Hand(hand)) for hand in cards.reshape(-1, 3).tolist()]


@pytest.mark.parametrize("text", ["", "As Ah Ad\n", "2c 3d 5h, As Ah Ad\n"])
def test_the_smallest_logs_get_every_form_of_report(tmp_path, capsys, text):
    (log := tmp_path / "log").write_text(text)
    assert main(["audit", str(log), "--plot", str(tmp_path / "chart.svg")]) == 0
    assert capsys.readouterr().out.startswith("Too little data")
    assert "Too little data" in (tmp_path / "chart.svg").read_text(encoding="utf-8")


@pytest.mark.parametrize("seed", range(40))
def test_a_few_hands_get_a_report(seed):
    rng = np.random.default_rng(seed)
    deals, seats = rng.integers(1, 4, 2).tolist()
    ranking = zjh.Ranking(lowest_rank="T", jokers=2) if seed % 2 else zjh.Ranking()
    hands = fair(rng, deals, seats, ranking).reshape(-1, 3).tolist()
    log = {
        "game": np.arange(deals).repeat(seats),
        "name": rng.choice(["ann", "bo", ""], deals * seats),
        "cards": [str(zjh.Hand(hand, jokers=True)) for hand in hands],
    }
    options = {"deal_column": "game", "player_column": "name", "ranking": ranking}
    report = zjh.audit(pl.DataFrame(log), lang=("en", "zh")[seed % 3 == 0], **options)
    assert report.hands == deals * seats
    assert "nan" not in str(report)
    assert json.loads(json.dumps(report.to_dict(), allow_nan=False))["verdict"] == report.verdict


def test_a_file_and_a_frame_of_one_log_get_one_report(tmp_path):
    rng = np.random.default_rng(1)
    log = pd.DataFrame(
        {
            "game": np.arange(1_500).repeat(5),
            "name": np.tile(["a", "b", "bot", "c", "d"], 1_500),
            "cards": texts(best_at_the_table(rng, 1_500, 5, share=0.15)),
        }
    ).sort_values("name", kind="stable")
    log.to_csv(tmp_path / "log.csv", index=False)
    log.to_parquet(tmp_path / "log.parquet", index=False)
    log.to_json(tmp_path / "log.jsonl", orient="records", lines=True)
    sources = [*tmp_path.iterdir(), log, pl.from_pandas(log), pa.Table.from_pandas(log)]
    reports = [zjh.audit(of, deal_column="game", player_column="name").to_dict() for of in sources]
    assert "“bot” held the best hand" in reports[0]["findings"][0]
    assert all(report | {"files": 0} == reports[0] | {"files": 0} for report in reports)


def test_no_text_of_a_log_can_steer_a_terminal():
    hand, name, room, chair, winner = (f"{key}{CONTROL_CODES}" for key in "hnrcw")
    cards = best_at_the_table(np.random.default_rng(1), 300, 3, share=0.5)
    names = [f"{letter}{CONTROL_CODES}" for letter in "abc"]
    records = [
        {f"{hand}{seat}": text for seat, text in enumerate(texts(deal))}
        | {name: names, room: names, chair: names, winner: names[0]}
        for deal in cards
    ]
    records[-1][f"{hand}0"] = f"As {CONTROL_CODES}"
    for seats in (None, chair):
        log = io.StringIO("".join(json.dumps(record) + "\n" for record in records))
        log.name = f"log{CONTROL_CODES}"
        columns = {"player_column": name, "group_column": room, "winner_column": winner}
        report = zjh.audit(log, seat_column=seats, **columns)
        assert report.deals.flagged and report.winners.deals.flagged and report.best_hand.flagged
        for text in (str(report), repr(report), *report.findings, *report.notes):
            assert not re.search("[\0-\t\v-\x1f\x7f-\x9f\u202e]", text)
