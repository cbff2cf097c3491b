"""What was paid, and who folded."""

import io
import json
import random

import polars as pl
import pytest
from simulated_games import RULES, games

import zjh
from zjh.cli import main

HANDS = ["As Ah 9d", "Ks Kh 3d", "2c 4d 7h"]
PLAYERS = ["ann", "bo", "cy"]
BY_HAND = {"deal_column": "game", "player_column": "name"}


def audit(records, **options):
    return zjh.audit(io.StringIO("".join(json.dumps(r) + "\n" for r in records)), **options)


def layouts(key, values, hands=HANDS, **more):
    """One deal with a value for each hand, in each way that a log may hold it."""
    option, each = f"{key}_column", list(zip(PLAYERS, hands, values, strict=True))
    rows = [{"game": 1, "name": name, "cards": hand, key: value} for name, hand, value in each]
    yield [row | more for row in rows], {option: key, **BY_HAND}
    seats = [{"name": name, "cards": hand, key: value} for name, hand, value in each]
    yield [{"players": seats, **more}], {option: f"players.{key}", "player_column": "players.name"}
    deal = {"hands": hands, "names": PLAYERS, **more}
    joined = ";".join("" if value is None else str(value) for value in values)
    for cell in (values, joined, dict(zip(PLAYERS, values, strict=True))):
        yield [deal | {key: cell}], {option: key, "player_column": "names"}
    yield (
        [deal | dict(zip("xyz", values, strict=True))],
        {option: "x,y,z", "player_column": "names"},
    )


@pytest.mark.parametrize(
    ("amounts", "checked", "excess"),
    [
        ([20, -10, -10], 1, []),
        ([19, -10, -10], 1, []),  # the rake
        ([21, -10, -10], 1, [1]),
        (["+20", "-10", "-10"], 1, []),
        ([0.3, -0.1, -0.2], 1, []),
        ([0.30000001192092896, -0.1, -0.2], 1, []),
        ([100_000.01, -50_000, -50_000], 1, [0.01]),
        ([10**12 + 1, -(10**12), 0], 1, [1]),
        ([20, -10, None], 0, []),
    ],
)
@pytest.mark.parametrize("last_hand", [HANDS[2], "?? ?? ??"])
def test_no_deal_may_make_chips(amounts, checked, excess, last_hand):
    for records, options in layouts("payoff", amounts, [*HANDS[:2], last_hand]):
        report = audit(records, **options)
        found = report.to_dict()["payoffs"]
        assert (found["count"], found["unchecked"]) == (checked, 1 - checked), records
        assert [deal["excess"] for deal in found["listed"]] == pytest.approx(excess)
        assert (report.verdict == "flagged") == bool(excess)


@pytest.mark.parametrize(("won", "flagged"), [(20, 0), (25, 1)])
def test_the_loss_of_a_player_with_no_hand_counts(won, flagged):
    for records, options in layouts("payoff", [won, -10, -10], [*HANDS[:2], None]):
        for times in (1, 2):
            found = audit(records * times, shown_only=True, **options).payoffs.deals
            assert (found.count, found.flagged) == (1, flagged), records


def test_the_rows_of_shown_hands_alone_need_not_add_up():
    records, options = next(layouts("payoff", [20, -10, -10]))
    report = audit(records[:2], shown_only=True, **options)
    assert (report.verdict, report.payoffs.unchecked) == ("clear", 1)
    assert "payoffs" in report.not_checked


@pytest.mark.parametrize(
    ("amounts", "message"),
    [([30, 0, 0], "nobody ever loses"), (["win", "lose", "lose"], "is not an amount")],
)
def test_a_column_of_something_else_is_refused(amounts, message):
    for records, options in layouts("payoff", amounts):
        with pytest.raises(zjh.FileFormatError, match=message):
            audit(records, **options)


@pytest.mark.parametrize("by_player", [False, True])
def test_a_saved_games_payoffs_are_those_of_its_replay(tmp_path, capsys, by_player):
    played = list(games(1, 30, leaving=0.1))
    paid = [list(game.payoffs) for game in played]
    wrong = next(at for at, amounts in enumerate(paid) if amounts != amounts[::-1])
    paid[wrong].reverse()  # which makes no chips
    with open(tmp_path / "log", "w") as file:
        for game, amounts in zip(played, paid, strict=True):
            cell = dict(zip(game.players, amounts, strict=True)) if by_player else amounts
            print(json.dumps(json.loads(game.to_json()) | {"paid": cell}), file=file)
    assert main(["audit", str(tmp_path / "log"), "--payoff-column", "paid"]) == 1
    output = capsys.readouterr().out
    assert "In 1 of 30 deals the recorded payoffs differ from those of the replay." in output
    assert f"line {wrong + 1}: recorded" in output
    assert f"the replay gives {list(played[wrong].payoffs)}" in output


@pytest.mark.parametrize(
    "flags", [[True, False, False], [1, 0, 0], ["弃牌", "比牌", "赢"], ["fold", "other", None]]
)
@pytest.mark.parametrize(("winner", "flagged"), [("bo", 0), ("cy", 1), ("ann", 1)])
def test_a_folded_best_hand_is_no_finding(flags, winner, flagged):
    for records, options in layouts("folded", flags, winner=winner):
        found = audit(records, winner_column="winner", **options).winners.deals
        assert (found.count, found.flagged) == (1, flagged), records


@pytest.mark.parametrize(
    ("winner", "folded"),
    [("bo", "ann"), ("bo", ["ann"]), ("cy", "ann;bo"), ("bo", [0]), ("cy", "0 1"), (3, [1, 2])],
)
def test_a_list_of_who_folded(winner, folded):
    record = {"hands": HANDS, "names": PLAYERS, "winner": winner, "folded": folded}
    columns = {"player_column": "names", "winner_column": "winner", "folded_column": "folded"}
    found = audit([record], **columns).winners.deals
    assert (found.count, found.flagged) == (1, 0)


def test_a_column_that_does_not_say_who_folded_is_refused():
    for records, options in layouts("folded", ["red", "green", "blue"], winner="bo"):
        if not isinstance(records[0].get("folded"), dict):
            with pytest.raises(zjh.FileFormatError, match="does not say who folded"):
                audit(records, winner_column="winner", **options)


def test_a_finding_says_when_a_fold_could_explain_it():
    records, options = next(layouts("folded", [0, 0, 0], winner="bo"))
    (finding,) = audit(records, winner_column="winner", **BY_HAND).findings
    assert "can't tell a fold from a wrong winner" in finding
    assert "--folded-column" in finding
    (finding,) = audit(records, winner_column="winner", **options).findings
    assert finding == "In 1 of 1 deal the recorded winner did not hold the best hand."


@pytest.mark.parametrize(("winner", "checked", "flagged"), [(0, 1, 0), (1, 0, 0), (2, 1, 1)])
def test_a_winner_whose_hand_is_face_down_is_not_checked(winner, checked, flagged):
    record = {"hands": [HANDS[0], "?? ?? ??", HANDS[2]], "winner": winner}
    found = audit([record], winner_column="winner", winner_as="seat").winners.deals
    assert (found.count, found.flagged) == (checked, flagged)


def test_a_copy_that_adds_the_winner_is_checked():
    records = [{"hands": HANDS, "winner": winner} for winner in (None, 2, 2)]
    found = audit(records, winner_column="winner", winner_as="seat").winners.deals
    assert (found.count, found.flagged) == (1, 1)


def test_the_rows_of_real_games_are_clear():
    """Some are won by a hand worse than one that lost a comparison to a hand that then folded."""
    rows, rng = [], random.Random(1)
    for number in range(1_000):
        game = zjh.Game(RULES, [1_000] * 4, number % 4, rng=number, players=list("abcd"))
        while not game.is_over:
            game.apply(game.actor, rng.choice(game.legal_actions()))
        folded = {event.seat for event in game.events(None) if event.kind == "fold"}
        for seat, hand in enumerate(game.all_hands()):
            results = seat in game.winners, seat in folded, game.payoffs[seat]
            rows.append((number, game.players[seat], str(hand), *results))
    log = pl.DataFrame(rows, ["game", "name", "cards", "won", "folded", "net"], orient="row")
    columns = {"winner_column": "won", "folded_column": "folded", "payoff_column": "net"}
    report = zjh.audit(log, ranking=RULES.ranking, **BY_HAND, **columns)
    assert (report.verdict, report.payoffs.deals.count) == ("clear", 1_000)
    assert report.winners.unchecked == report.winners.beaten_by_a_fold > 0


@pytest.mark.parametrize(
    ("lost", "flagged"), [((), []), ((0,), []), ((8,), []), ((0, 8), []), ((3,), [2])]
)
def test_an_export_that_is_cut_inside_a_deal_makes_no_chips(lost, flagged):
    hands = {1: "2c 4d 7h,As Ah 9d,3c 5d 8h", 2: "2d 4h 9c,Ks Kh 3d,3c 6d 8h"}
    hands[3] = "2h 5s Jc,Qs Qh 4d,3c 7d 9h"
    rows = [
        (game, cards, net)
        for game, deal in hands.items()
        for cards, net in zip(deal.split(","), (-10, 20, -10), strict=True)
    ]
    kept = [row for at, row in enumerate(rows) if at not in lost]
    log = pl.DataFrame(kept, ["game", "cards", "net"], orient="row")
    payoffs = zjh.audit(log, deal_column="game", payoff_column="net").payoffs
    assert [deal.deal for deal in payoffs.deals.listed] == flagged
    assert (payoffs.deals.flagged, payoffs.unchecked) == (len(flagged), len(lost) - len(flagged))
