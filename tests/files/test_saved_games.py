"""Saved games and tables are replayed, and no secret reaches an output or a message."""

import json

import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from files_helpers import SAMPLES, assert_refused, evaluate

import zjh

SAVE = (SAMPLES / "cases" / "saved-table.json").read_text().strip()
TABLE = json.loads(SAVE)
SECRET = TABLE["seal"]["secret"]
DEAL = '{"hands": ["As Ah Ad", "2c 3d 7h"]}\n'


def assert_no_secret(text):
    assert [at for at in range(57) if SECRET[at : at + 8] in text] == []


def in_csv(cell):
    return 'id,hands,save\n1,As Ah Ad,"' + cell.replace('"', '""') + '"\n'


@pytest.mark.parametrize(
    ("text", "added"),
    [
        (json.dumps(TABLE, indent=1, sort_keys=True), []),
        (json.dumps([TABLE]), []),
        (json.dumps(TABLE | {"room": 7}), ["room"]),
        (json.dumps({"room": 7, "state": TABLE}), ["room"]),
    ],
    ids=["indented", "listed", "with a key added", "under a key"],
)
@pytest.mark.parametrize("flags", [[], ["--keep", "seal"], ["--ranking", "yimu", "--hands", "x"]])
def test_a_save_is_replayed(text, added, flags):
    run = evaluate(text, *flags)
    assert (run.column("players"), run.column("result")) == (["ann", "bo"], ["lose", "win"])
    assert [name for name in list(run.rows[0])[7:] if name != "seal"] == added
    assert_no_secret(run.out + run.err)


def test_the_best_hand_loses_if_it_folds():
    game = zjh.Game(
        zjh.Rules.preset("classic"), [100, 100], hands=["As Ah Ad", "2c 3d 7h"], dealer=1
    )
    game.fold(0)
    assert evaluate(game.to_json()).column("result") == ["lose", "win"]


HIDDEN = {
    "as text under a key": json.dumps({"hands": ["As Ah Ad"], "state": SAVE}),
    "in a list": json.dumps({"hands": ["As Ah Ad"], "tables": [TABLE]}),
    "beside another": json.dumps({"now": TABLE, "before": [TABLE]}),
    "in a cell": in_csv(SAVE),
    "in a cell after a label": in_csv(f" saved {SAVE}"),
    "as Python prints it": in_csv(str(TABLE)),
    "flattened": pd.json_normalize(TABLE).to_csv(),
    "after a timestamp": f"10:00:01 INFO saved {SAVE}\n",
    "late in JSON Lines": DEAL * 40_000 + SAVE + "\n",
    "late under a key": DEAL * 40_000 + json.dumps({"hands": ["As Ah Ad"], "seal": TABLE}) + "\n",
    "late in a cell": in_csv("") + "1,As Ah Ad,\n" * 2000 + in_csv(SAVE).partition("\n")[2],
    "late in plain lines": "As Ah Ad\n" * 2000 + json.dumps(TABLE, indent=1) + "\n",
    "cut at its end": SAVE[:-3] + "\n",
    "cut at its start": SAVE + "\n" + SAVE[-80:] + "\n",
}


@pytest.mark.parametrize("place", HIDDEN)
@pytest.mark.parametrize("flags", [[], ["--skip-bad", "--hands", "hands", "--format", "jsonl"]])
def test_a_save_that_cannot_be_replayed_is_refused_and_not_shown(place, flags):
    run = evaluate(HIDDEN[place], *flags)
    assert_refused(run)
    assert_no_secret(run.out + run.err)


@pytest.mark.parametrize("pattern", ["x(?P<hands>.*)", r'"hands":(?P<hands>.*?\]\])(?P<rest>.*)'])
def test_a_pattern_reads_no_save(pattern):
    run = evaluate(f"saved {SAVE}\n", "--pattern", pattern, "--hands", "hands")
    assert_refused(run, "line 1: this is a saved game")
    assert_no_secret(run.out + run.err)


@pytest.mark.parametrize(
    "frame",
    [
        pd.json_normalize(TABLE | {"hands": "As Ah Ad"}),
        pa.Table.from_pylist([TABLE | {"hands": "As Ah Ad"}]),
        pd.DataFrame({"hands": ["As Ah Ad"], "save": [TABLE]}),
        pl.DataFrame({"hands": ["As Ah Ad"], "save": [SAVE]}),
        pl.DataFrame({"hands": ["As Ah Ad"], "save": [SAVE.encode()]}),
    ],
    ids=["flattened", "structs", "objects", "text", "bytes"],
)
@pytest.mark.parametrize("hands", [None, "hands"])
def test_a_frame_carries_no_save(frame, hands):
    with pytest.raises(zjh.ZjhError, match="this is a saved game") as refusal:
        zjh.evaluate(frame, hands=hands)
    assert_no_secret(str(refusal.value))


def test_a_service_may_be_named_like_a_save():
    run = evaluate('{"service": "zjh-game-server", "hands": ["As Ah Ad"]}\n')
    assert run.column("service") == ["zjh-game-server"]
