"""`zjh.audit` on frames, paths and saved games."""

import gzip
import io
import json
import os
import sys
import tracemalloc
from itertools import chain
from pathlib import Path

import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from simulated_games import RULES, games

import zjh
from zjh.cli import main
from zjh.fairness import saved_games

VERSION_1 = Path(__file__).parent.parent / "table" / "saved" / "game-v1.json"
BY_HAND = {
    "game": [1, 1, 2, 2],
    "uid": [13800138000, 7, 7, 8],
    "is_bot": [True, False, False, False],
    "cards": ["As Ah Ad", "2c 4d 7h", "Ks Kh 3d", "9s 9h 2d"],
    "win": [20.0, -20.0, -5.0, 5.0],
}
OPTIONS = {
    "deal_column": "game",
    "player_column": "uid",
    "group_column": "is_bot",
    "winner_column": "win",
}


@pytest.fixture(autouse=True)
def in_a_temporary_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="module")
def lines():
    return [game.to_json() for game in games(1, 40, peekers={"bo"})]


def write(lines, name="games.jsonl"):
    Path(name).write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
    return name


def hands(report, scope):
    return {group.name: group.hands for group in report.frequencies.scopes[scope].listed}


def without_files(report):
    return report.to_dict() | {"files": None}


def test_python_gives_what_the_command_prints(capsys):
    pd.DataFrame(BY_HAND).to_csv("log.csv", index=False)
    flags = [f"--{name.replace('_', '-')}={value}" for name, value in OPTIONS.items()]
    for lang in ("en", "zh"):
        report = zjh.audit(Path("log.csv"), lang=lang, **OPTIONS)
        assert main(["audit", "log.csv", "--json", "--lang", lang, *flags]) == 1
        assert json.loads(capsys.readouterr().out) == report.to_dict()
        main(["audit", "log.csv", "--lang", lang, *flags])
        assert capsys.readouterr().out == f"{report}\n"


@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame, pa.table])
def test_frames(frame):
    report = zjh.audit(frame(BY_HAND), **OPTIONS)
    assert hands(report, "player") == {"13800138000": 1, "7": 2, "8": 1}
    assert sorted(hands(report, "group").values()) == [1, 3]
    assert [deal.deal for deal in report.winners.deals.listed] == [2]


def test_the_rows_of_a_frames_deal_may_lie_anywhere():
    report = zjh.audit(pd.DataFrame(BY_HAND).iloc[[0, 2, 1, 3]], **OPTIONS)
    assert (report.deals.count, report.winners.deals.flagged) == (2, 1)


def test_a_deal_may_run_on_into_the_next_file():
    frame = pd.DataFrame(BY_HAND | {"win": ["won", "lost", "lost", "won"]})
    frame[:1].to_csv("1.csv", index=False)
    frame[1:].to_csv("2.csv", index=False)
    report = zjh.audit(["1.csv", "2.csv"], **OPTIONS)
    assert (report.files, report.winners.deals.count) == (["1.csv", "2.csv"], 2)
    assert [(d.file, d.deal, d.line) for d in report.winners.deals.listed] == [("2.csv", 1, 3)]


def test_a_column_for_each_seat_and_a_group_for_the_whole_deal():
    frame = pd.DataFrame({"h1": ["As Ah Ad"], "h2": ["2c 4d 7h"], "a": "ann", "b": "bo", "room": 5})
    report = zjh.audit(frame, player_column=["a", "b"], group_column="room")
    assert (hands(report, "player"), hands(report, "group")) == ({"ann": 1, "bo": 1}, {"5": 2})


def test_jokers_are_read_under_a_ranking_that_has_them():
    log = write(["a,b,winner", "RJ As Ah,Ks Kh 2d,b"], "log.csv")
    assert zjh.audit(log).deals.flagged == 1
    report = zjh.audit(log, ranking=zjh.Ranking(jokers=2), winner_column="winner")
    assert report.deals.flagged == 0
    assert [deal.showdown for deal in report.winners.deals.listed] == ["a"]


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"alpha": 5}, zjh.ZjhError, "alpha= must be between 0 and 1"),
        ({"lang": "fr"}, zjh.ZjhError, "lang= must be 'en' or 'zh'"),
        ({"winner_column": "win", "winner_as": "x"}, zjh.ZjhError, "must be one of flag"),
        ({"player_column": "who"}, zjh.FileFormatError, "player_column=: there is no column 'who'"),
        ({"player": "uid"}, TypeError, "player"),
    ],
)
def test_bad_arguments(options, error, message):
    pd.DataFrame(BY_HAND).to_csv("log.csv", index=False)
    with pytest.raises(error, match=message):
        zjh.audit("log.csv", **options)


def test_saved_games_need_no_option(lines):
    report = zjh.audit(write(lines))
    assert hands(report, "player") == dict.fromkeys(["ann", "bo", "cy", "di"], 40)
    assert report.peeking.players.count == 4
    assert report.to_dict()["games"] == {"played": 40, "void": 0, "unfinished": 0}
    assert without_files(report) == without_files(zjh.audit(map(zjh.Game.from_json, lines)))


def test_saved_games_however_they_are_stored(lines, monkeypatch, capsys):
    expected, text = without_files(zjh.audit(write(lines))), "\r\n\r\n".join(lines)
    reordered = [json.dumps(json.loads(line), sort_keys=True) for line in lines]
    Path("packed").write_bytes(gzip.compress(text.encode("utf-16")))
    os.mkdir("folder")
    write(lines, "folder/day1.jsonl")
    for source in ("packed", io.StringIO(text), write(reordered), "folder"):
        assert without_files(zjh.audit(source)) == expected
    reader, writer = os.pipe()
    os.write(writer, Path("packed").read_bytes())
    os.close(writer)
    with open(reader) as pipe:
        monkeypatch.setattr(sys, "stdin", pipe)
        assert main(["audit", "--json"]) == 0
    assert json.loads(capsys.readouterr().out) | {"files": None} == expected


def test_version_1_has_seats_but_no_players():
    record = json.loads(VERSION_1.read_text(encoding="utf-8"))
    report = zjh.audit(write([json.dumps(record)]))
    assert (report.hands, report.peeking.seats.count > 0) == (6, True)
    assert "players" in report.not_checked
    report = zjh.audit(write([json.dumps(record | {"players": list("abcdef"), "room": 3})]))
    assert (report.deals.flagged, len(hands(report, "player"))) == (0, 6)


def test_columns_are_keys_of_meta_or_keys_added_to_a_game(lines):
    for key in ("is_bot", "meta.is_bot"):
        assert hands(zjh.audit(write(lines), group_column=key), "group") == {
            "true": 40,
            "false": 120,
        }
    added = [json.dumps(json.loads(line) | {"room": 7, "chairs": [1, 3, 5, 6]}) for line in lines]
    report = zjh.audit(write(added), group_column="room", seat_column="chairs")
    assert (hands(report, "group"), list(hands(report, "seat"))) == ({"7": 160}, list("1356"))
    with pytest.raises(
        zjh.FileFormatError, match="no game has the key 'bot'; the first has 'is_bot'"
    ):
        zjh.audit(write(lines), group_column="bot")


def test_a_recorded_winner_is_checked_against_the_play():
    records = []
    for game in games(1, 60, leaving=0.2):
        winner = game.players[game.winners[0]] if game.winners else "ann"
        records.append(json.loads(game.to_json()) | {"winner": winner})
    played = [record for record in records if record["actions"][-1]["kind"] != "void"]
    played[5]["winner"] = next(name for name in played[5]["players"] if name != played[5]["winner"])
    report = zjh.audit(write(map(json.dumps, records)), winner_column="winner")
    assert [deal.line for deal in report.winners.deals.listed] == [records.index(played[5]) + 1]
    assert report.winners.unchecked == report.games["void"] == 60 - len(played) > 0


def test_snapshots_of_a_running_game_count_once():
    game, snapshots = zjh.Game(RULES, [100, 100], hands=["As Ah Ad", "2c 4d 7h"]), []
    while not game.is_over:
        snapshots.append(game.to_json())
        game.call(game.actor) if game.turn < 8 else game.fold(game.actor)
    report = zjh.audit(write([*snapshots, game.to_json()]))
    assert (report.verdict, report.hands, report.games["unfinished"]) == ("too_little_data", 2, 9)
    assert any("9 unfinished games" in note for note in report.notes)


def test_a_game_saved_again_after_a_show_counts_once():
    rules = zjh.Rules.preset("yimu", allow_show=True)
    tables = [zjh.Game(rules, [100, 100], rng=seed) for seed in range(30)]
    saves = []
    for step in (lambda g: g.fold(g.actor), lambda g: g.show(0), lambda g: g.show(1)):
        for game in tables:
            step(game)
            saves.append(game.to_json())
    once = zjh.audit(write(saves[-30:])).to_dict()
    assert once["hands"] == 60
    again = zjh.audit(write(saves)).to_dict()
    assert again["repeats"]["copies"] == 60
    assert again | {"repeats": 0, "notes": 0} == once | {"repeats": 0, "notes": 0}


def test_a_misspelt_argument_is_refused_for_saved_games_too(lines):
    for source in (write(lines), [zjh.Game.from_json(lines[0])]):
        with pytest.raises(TypeError, match="no argument 'group'"):
            zjh.audit(source, group="is_bot")


def test_sealed_games_and_players_who_leave():
    table, saves = zjh.Table(RULES), []
    for name in ("ann", "bo", "cy"):
        table.join(name, 1_000)
    for _ in range(3):
        table.seal({"ann": zjh.pledge(bytes(32))})
        game = table.deal(seeds={"ann": bytes(32)})
        table.leave("cy", now=True)
        game.fold(game.actor)
        saves.append(game.to_json())
        table.join("cy", 1_000)
    report = zjh.audit(write(saves))
    assert (report.deals.flagged, hands(report, "player")) == (0, {"ann": 3, "bo": 3, "cy": 3})


def test_each_game_is_judged_by_its_own_deck():
    decks = [{}, {"lowest_rank": "9"}, {"jokers": 2, "wild_ranks": "2"}]
    rules = [zjh.Rules.preset("yimu", ranking=zjh.Ranking(**deck)) for deck in decks]
    logs = [games(seed, 300, of) for seed, of in enumerate(rules)]
    report = zjh.audit(chain.from_iterable(zip(*logs, strict=True)))
    assert report.verdict == "clear"
    expected = {test.subject: test.expected for test in report.frequencies.overall.of("card")}
    assert expected["RJ"] == pytest.approx(3_600 / 54)
    assert expected["As"] == pytest.approx(3_600 * (1 / 52 + 1 / 24 + 1 / 54))


def test_a_damaged_game_is_an_impossible_deal(lines):
    twice = json.loads(lines[0])
    twice["hands"][1] = twice["hands"][0]
    report = zjh.audit(write([lines[0][:50], json.dumps(twice), "[]", *lines]))
    assert (report.deals.count, report.hands) == (43, 160)
    assert [deal.line for deal in report.deals.listed] == [1, 2, 3]
    assert (
        "games.jsonl: line 2: saved game: seats 0 and 1 both hold" in report.deals.listed[1].message
    )


def test_a_game_from_a_newer_version_is_not_accused(lines):
    with pytest.raises(zjh.FileFormatError, match=r"^games\.jsonl: line 2: .* from a newer zjh"):
        zjh.audit(write([lines[0], json.dumps(json.loads(lines[1]) | {"version": 99})]))


def test_memory_does_not_grow_with_the_games(lines, monkeypatch):
    monkeypatch.setattr(saved_games, "_GAMES_IN_A_BATCH", 40)
    zjh.audit(write(lines))
    peaks = []
    for times in (32, 64):
        log = write(lines * times)
        tracemalloc.start()
        zjh.audit(log)
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[1] < 1.2 * peaks[0]
