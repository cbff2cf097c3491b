"""Pairs who act as one are named, with games to review, and honest players are not."""

import json
import re
import tracemalloc
from pathlib import Path

import pytest
import simulated_games
from planted import planted
from simulated_pairs import (
    CHEATS,
    FRIENDS,
    FRIENDS_STYLES,
    Pair,
    both_raise,
    games,
    never_raises,
    weaker_folds,
)

import zjh
from zjh.cli import main
from zjh.fairness.checks.habits import HABITS
from zjh.fairness.wording.phrases import PHRASES

ROOMS = [
    (5, zjh.Rules.preset("yimu", stakes=(1, 2, 5, 10), max_rounds=8)),
    (4, zjh.Rules.preset("classic")),
    (6, zjh.Rules.preset("yimu", ranking=zjh.Ranking(jokers=2), rake_percent=5)),
]


def named(report):
    listed = report.to_dict()["pairs"]["listed"]
    return {tuple(sorted(pair["players"])): pair["kind"] for pair in listed if pair["flagged"]}


def write(path, lines):
    Path(path).write_text("\n".join(lines), encoding="utf-8")
    return str(path)


@pytest.fixture(scope="module")
def squeezed():
    """Saves among eight players, of whom p0 and p1 raise the others out."""
    return [g.to_json() for g in games(1, 900, 8, [Pair(("p0", "p1"), both_raise, 0.5)])]


@pytest.mark.parametrize(
    ("name", "kind"), [("card-sharing", "sharing"), ("chip-dumping", "dumping")]
)
def test_a_planted_pair_is_named_and_the_same_deals_without_it_are_clear(name, kind):
    case = json.loads(Path(planted.__file__).with_name(f"{name}.json").read_bytes())
    report = zjh.audit(planted.games(case))
    assert named(report) == {tuple(case["pair"]): kind}
    assert len(report.findings) == 1
    assert zjh.audit(planted.games(case, fair=True)).verdict == "clear"


@pytest.mark.parametrize("way", range(3))
def test_each_way_of_cheating_is_named_with_games_that_show_it(way):
    pairs = {
        kind: Pair((f"p{2 * at}", f"p{2 * at + 1}"), ways[way], 0.8, together=0.1)
        for at, (kind, ways) in enumerate(CHEATS.items())
    }
    seats, rules = ROOMS[way]
    log = list(games(way, 6_000, 20, pairs.values(), seats, rules=rules))
    report = zjh.audit(log)
    assert named(report) == {pair.players: kind for kind, pair in pairs.items()}
    for pair in report.pairs.listed:
        shown = [log[number - 1] for number in pair.games]
        assert len(shown) == 5
        assert all(set(pair.players) <= set(game.players) for game in shown)
        assert sum(pair.players[0] in game.meta.get("cheating", ()) for game in shown) >= 4


@pytest.mark.parametrize("seats", [2, 5])
def test_friends_are_not_named_whatever_their_styles(seats):
    report = zjh.audit(games(1, 8_000, 40, FRIENDS, seats, FRIENDS_STYLES))
    assert report.pairs.count >= len(FRIENDS)
    assert report.verdict == "clear"
    assert not any(f"“{name}” and" in str(report) for name in report.pairs.listed[0].players)


def test_players_who_see_every_card_are_not_called_a_pair():
    report = zjh.audit(simulated_games.games(1, 1_500, peekers={"bo", "cy"}))
    assert (report.peeking.players.flagged, named(report)) == (2, {})


def test_two_pairs_who_are_always_at_one_table():
    pairs = [Pair(("p0", "p1"), weaker_folds, 1), Pair(("p2", "p3"), never_raises, 1)]
    report = zjh.audit(games(1, 2_000, 6, pairs, seats=6))
    assert named(report) == {("p0", "p1"): "sharing", ("p2", "p3"): "soft_play"}


def test_the_chips_of_dumping_are_what_one_lost_to_the_other():
    pair = Pair(("p1", "p0"), CHEATS["dumping"][0], 1, together=0.2)
    log = list(games(1, 2_000, 6, [pair], seats=2))
    (found,) = zjh.audit(log).pairs.listed
    together = [game for game in log if set(game.players) == {"p0", "p1"}]
    assert (found.players, found.kind, found.together) == (["p1", "p0"], "dumping", len(together))
    assert found.chips == sum(game.payoffs[game.players.index("p0")] for game in together)


def test_game_numbers_are_those_of_replay(squeezed, tmp_path, capsys):
    alone = zjh.audit(write(tmp_path / "all.jsonl", squeezed)).pairs.listed[0]
    rules = zjh.Rules.preset("yimu")
    others = [zjh.Game(rules, [100, 100]).to_json(), zjh.Table(rules).to_json(), "{damaged"]
    first = [*squeezed[:10], *others, *squeezed[:400]]
    second = [*squeezed[300:500], *others, *squeezed[500:]]
    files = [write(tmp_path / "b.jsonl", first), write(tmp_path / "a.jsonl", second)]
    (pair,) = zjh.audit(files).pairs.listed
    assert (pair.together, pair.p) == (alone.together, alone.p)
    assert [(first + second)[n - 1] for n in pair.games] == [squeezed[n - 1] for n in alone.games]
    assert max(pair.games) > len(first)
    for number, original in zip(pair.games, alone.games, strict=True):
        main(["replay", *files, "--game", str(number)])
        main(["replay", str(tmp_path / "all.jsonl"), "--game", str(original)])
        _, one, other = re.split(r"^Game \d+", capsys.readouterr().out, flags=re.M)
        assert one == other


@pytest.mark.parametrize(
    ("lang", "kind", "caution"), [("en", "sandwiching", "no proof"), ("zh", "联手夹击", "不是定论")]
)
def test_the_text_the_json_and_the_chart_show_a_pair(squeezed, tmp_path, lang, kind, caution):
    report = zjh.audit(write(tmp_path / "log.jsonl", squeezed), lang=lang)
    (pair,) = json.loads(json.dumps(report.to_dict()))["pairs"]["listed"]
    (finding,) = report.findings
    assert report.verdict == "flagged"
    for part in (kind, caution, "“p0”", "“p1”", f"{pair['chips']:,}", *map(str, pair["games"])):
        assert part in finding
    lines = str(report).splitlines()
    assert sum(kind in line for line in lines) == 2
    assert not any(re.search(r"\bp0 .*(too few hands|手数不足)", line) for line in lines)
    report.plot(tmp_path / "chart.svg")
    drawn = (tmp_path / "chart.svg").read_text(encoding="utf-8")
    assert re.search("<!-- “p[01]”( and |与)“p[01]”(: sandwiching|：联手夹击) -->", drawn)


def test_every_habit_has_its_words():
    assert {f"habit {habit.name}" for habit in HABITS} == {k for k in PHRASES if "habit " in k[:6]}


def test_alpha_decides(squeezed):
    log = list(map(zjh.Game.from_json, squeezed[:450]))
    p = zjh.audit(log).pairs.listed[0].p
    assert 0 < p < 0.01
    assert not zjh.audit(log, alpha=p / 2).pairs.flagged


def test_the_report_says_why_pairs_were_not_checked():
    report = zjh.audit(games(1, 100, 60))
    assert report.to_dict()["pairs"] is None
    assert "no two named players met in 30 games" in report.not_checked["pairs"]


def test_only_the_pairs_who_met_cost_memory():
    log = list(games(1, 3_000, 10_000, [Pair(("p0", "p1"))]))
    tracemalloc.start()
    report = zjh.audit(log, limit=1)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    players = report.frequencies.players.count
    assert report.pairs.count == 1
    assert peak < 3 * players**2


def test_players_who_never_decide_and_chips_of_any_size():
    rules, log = zjh.Rules.preset("yimu", ante=10**400), []
    for seed in range(40):
        log.append(game := zjh.Game(rules, [10**402] * 2, rng=seed, players=["ann", "bo"]))
        game.fold(game.actor)
    report = zjh.audit(log)
    assert (report.pairs.count, report.pairs.flagged) == (1, 0)
    json.dumps(report.to_dict(), allow_nan=False)
