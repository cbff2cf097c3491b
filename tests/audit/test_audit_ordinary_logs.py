"""An ordinary log accuses nobody: copies, hands that were not shown, and how a log is arranged."""

import io
import json
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from simulated_games import games
from simulated_logs import audit, best_at_the_table, fair, seat_players

import zjh
from zjh.cli import main

LOGS = Path(__file__).parent / "logs"
NAMES = np.array([zjh.format_card(card) for card in range(52)], dtype=object)
BY_HAND = {"deal_column": "game", "player_column": "name"}
BY_DEAL = {"player_column": "name0,name1,name2"}


@pytest.fixture
def rng():
    return np.random.default_rng(5)


def texts(cards):
    return NAMES[cards[..., 0]] + " " + NAMES[cards[..., 1]] + " " + NAMES[cards[..., 2]]


def row_per_deal(rng, cards):
    names = seat_players(rng, *cards.shape[:2], players=12)
    columns = {f"name{seat}": list(of) for seat, of in enumerate(names.T)}
    columns |= {f"hand{seat}": list(of) for seat, of in enumerate(texts(cards).T)}
    return pl.DataFrame({"game": np.arange(len(cards)), **columns})


def row_per_hand(rng, cards):
    names = seat_players(rng, *cards.shape[:2], players=12)
    numbers = np.arange(len(cards)).repeat(cards.shape[1])
    columns = {"game": numbers, "name": list(names.ravel()), "cards": list(texts(cards).ravel())}
    return pl.DataFrame(columns)


def file_of(log):
    return io.StringIO(log if isinstance(log, str) else log.write_csv())


def statistics(report):
    return {key: report.to_dict()[key] for key in ("hands", "frequencies", "best_hand", "meetings")}


def test_each_deal_once_for_every_player():
    report = zjh.audit(LOGS / "repeated-deals.csv.gz")
    assert (report.verdict, report.deals.count, report.repeats.copies) == ("clear", 1_000, 2_000)
    assert "Deals repeat in this log, and each counts once. Copies left out: 2,000" in str(report)


def test_a_name_that_reads_as_a_hand():
    report = zjh.audit(LOGS / "name-like-a-hand.csv", deal_column="game", player_column="player")
    assert (report.deals.count, report.hands, report.findings) == (2, 4, [])
    assert {player.name for player in report.frequencies.players.listed} == {"KdQdJd", "mei", "lin"}


@pytest.mark.parametrize("options", [["--shown-only"], []])
def test_face_down_cards_are_no_error(capsys, options):
    assert main(["audit", str(LOGS / "face-down.csv"), "--json", *options]) == 0
    report = json.loads(capsys.readouterr().out)
    assert (report["deals"]["count"], report["deals"]["flagged"]) == (6, 0)
    assert (report["hands"], report["face_down"], report["frequencies"]) == (13, 5, None)
    assert main(["eval", str(LOGS / "face-down.csv")]) == 1


def test_a_servers_numbers_in_a_saved_game():
    log = LOGS / "saved-numbers.jsonl"
    winners = zjh.audit(log, codec="wanghu", winner_column="winner").winners
    assert (winners.deals.count, winners.deals.flagged) == (1, 0)
    as_text = log.read_text().replace("[1, 17, 34]", '["0x01", "0x11", "34"]')
    for source in (log, file_of(as_text)):
        (chunk,) = zjh.read_deals(source, codec="wanghu")
        assert str(zjh.Hand(chunk.cards[0])) == "Ac Ad 2h"
    with pytest.raises(zjh.FileFormatError, match=r"line 1: the save's cards are numbers.*codec="):
        zjh.audit(log, winner_column="winner")


@pytest.mark.parametrize("opened", [file_of, lambda frame: frame])
@pytest.mark.parametrize(
    ("layout", "options", "rows"),
    [
        (row_per_deal, BY_DEAL, 1),
        (row_per_deal, {**BY_DEAL, "deal_column": "game"}, 1),
        (row_per_hand, BY_HAND, 3),
        (row_per_hand, {"deal_column": "game"}, 3),
        (row_per_hand, {**BY_HAND, "gather": False}, 3),
    ],
)
def test_exports_that_overlap_count_once(rng, opened, layout, options, rows):
    log = layout(rng, fair(rng, 4_000, 3))
    first, second = log[: 3_000 * rows], log[500 * rows :]
    once = zjh.audit(opened(log), **options)
    for source in (opened(pl.concat([first, second])), [opened(first), opened(second)]):
        twice = zjh.audit(source, **options)
        assert (twice.verdict, twice.deals.count) == ("clear", 4_000)
        assert (twice.repeats.copies, twice.repeats.copied_records) == (2_500, 2_500 * rows)
        assert twice.frequencies.overall == once.frequencies.overall
    assert once.repeats.copies == 0


def test_rows_that_repeat_in_any_order_count_once_and_eval_refuses_them(rng):
    log = row_per_hand(rng, fair(rng, 900, 3))
    shuffled = pl.concat([log] * 3).sample(fraction=1, shuffle=True, seed=1)
    for copied in (shuffled, log[np.arange(len(log)).repeat(3)]):
        report = zjh.audit(file_of(copied), **BY_HAND)
        assert (report.verdict, report.hands, report.repeats.copies) == ("clear", 2_700, 1_800)
        with pytest.raises(zjh.FileFormatError, match="is held twice"):
            list(zjh.read_deals(file_of(copied), deal_column="game"))


@pytest.mark.parametrize("options", [BY_HAND, {"deal_column": "game"}])
def test_two_players_with_one_hand_are_no_copy(options):
    report = zjh.audit(file_of("game,name,cards\n1,ann,As Kh 9d\n1,bo,As Kh 9d\n"), **options)
    assert (report.deals.flagged, report.repeats.copies) == (1, 0)


def test_a_copy_may_put_its_own_player_first(rng):
    cards = fair(rng, 1_000, 3)
    views = np.stack([np.roll(cards, seat, axis=1) for seat in range(3)], axis=1)
    report = zjh.audit(row_per_deal(rng, views.reshape(-1, 3, 3)))
    assert (report.verdict, report.repeats.copies, report.repeats.observed) == ("clear", 2_000, 0)


def test_copies_hide_no_cheat(rng):
    log = row_per_deal(rng, best_at_the_table(rng, 2_000, 3, share=0.2))
    assert statistics(zjh.audit(pl.concat([log, log]))) == statistics(zjh.audit(log))
    assert zjh.audit(pl.concat([log, log])).best_hand.seats.flagged == 1


@pytest.mark.parametrize("with_ids", [False, True])
def test_lone_hands_repeat_by_chance_and_are_still_known_when_copied(rng, with_ids):
    log = row_per_deal(rng, fair(rng, 30_000, 1)).select("hand0", *["game"] * with_ids)
    report = zjh.audit(log)
    assert (report.verdict, report.hands, report.repeats.copies) == ("clear", 30_000, 0)
    again = log[:2_000].sample(fraction=1, shuffle=with_ids, seed=1)
    assert zjh.audit(pl.concat([log[:3_000], again])).repeats.copies == 2_000


def test_chance_repeats_two_hands_and_they_count(rng):
    report = audit(fair(rng, 120_000, 2))
    assert (report.verdict, report.hands) == ("clear", 240_000)
    assert report.repeats.observed == pytest.approx(report.repeats.expected, rel=0.5)
    assert report.repeats.expected == pytest.approx(120_000**2 / (22_100 * 18_424), rel=0.01)


@pytest.mark.parametrize(("layout", "options"), [(row_per_deal, BY_DEAL), (row_per_hand, BY_HAND)])
def test_a_shuffle_with_few_seeds_accuses_no_player(rng, layout, options):
    cards = fair(rng, 300, 3)[rng.integers(300, size=6_000)]
    report = zjh.audit(layout(rng, cards), **options)
    (finding,) = report.findings
    assert finding.startswith("The shuffle repeats itself")
    assert str(report).startswith("Flagged: a shuffle that repeats.")
    assert report.repeats.observed + report.repeats.copies == 5_700
    assert report.hands == 900


def test_saved_games_that_were_exported_twice():
    lines = [game.to_json() + "\n" for game in games(1, 50)]
    once, twice = (zjh.audit(file_of("".join(of))) for of in (lines, lines + lines[10:]))
    assert (twice.repeats.copies, twice.games["played"], twice.peeking) == (40, 50, once.peeking)


@pytest.mark.parametrize(
    "hidden",
    [
        *("?? ?? ??", "XX XX XX", "xx xx xx", "** ** **", "??????", "? ? ?", "???", "??"),
        *("As ?? ??", "？？ ？？ ？？", "🂠🂠🂠", "hidden", "Folded", "暗牌"),
    ],
)
def test_ways_to_write_a_hand_that_was_not_shown(hidden):
    deals = [[hidden, "Ks Kh 3d", "2c 4d 7h"], ["9s 9h 2d", hidden, "Jc 8d 4h"]]
    deals += [["3s 4h 9d", "5c 5d 4c", hidden]]
    logs = [
        "".join(", ".join(deal) + "\n" for deal in deals),
        "game,a,b,c\n" + "".join(f"{n},{','.join(deal)}\n" for n, deal in enumerate(deals)),
        "".join(json.dumps({"hands": deal}) + "\n" for deal in deals),
    ]
    if hidden.count(" ") == 2:
        logs += ["".join(json.dumps({"hands": [h.split() for h in d]}) + "\n" for d in deals)]
        header = ",".join(f"p{seat}_card{card}" for seat in "123" for card in "123")
        logs += ["\n".join([header, *(",".join(" ".join(d).split()) for d in deals), ""])]
    for log in logs:
        report = zjh.audit(file_of(log))
        assert (report.deals.flagged, report.hands, report.face_down) == (0, 6, 3), log
        with pytest.raises(zjh.FileFormatError):
            list(zjh.read_deals(file_of(log)))


@pytest.mark.parametrize("mark", [-1, 255])
def test_numbers_for_a_card_that_was_not_shown(mark):
    log = json.dumps({"hands": [[1, 17, 34], [mark] * 3, [4, 22, 40]]})
    report = zjh.audit(file_of(log), codec="wanghu")
    assert (report.deals.flagged, report.hands, report.face_down) == (0, 2, 1)


def test_a_repeated_card_is_found_beside_a_face_down_hand():
    report = zjh.audit(file_of("As Kh 9d, ?? ?? ??, As 2c 3d\nA? K? Q?, 2c 3d 5h\n"))
    assert report.deals.flagged == 2
    assert "As is held twice" in report.deals.listed[0].message


def test_weak_hands_face_down_accuse_nobody_and_a_few_hide_no_cheat(rng):
    cards = fair(rng, 5_000, 3)
    is_weak = pl.Series(zjh.Evaluator().strength_batch(cards).ravel() < 300)
    hide = pl.when(is_weak).then(pl.lit("?? ?? ??")).otherwise("cards").alias("cards")
    report = zjh.audit(row_per_hand(rng, cards).with_columns(hide), **BY_HAND)
    assert (report.verdict, report.frequencies, report.face_down) == ("clear", None, is_weak.sum())
    rigged = row_per_hand(rng, best_at_the_table(rng, 5_000, 3, share=0.2))
    rigged[[3, 70, 500], "cards"] = "?? ?? ??"
    assert zjh.audit(rigged, **BY_HAND).best_hand.seats.flagged == 1


def test_a_game_in_which_nobody_showed_is_not_impossible():
    by_deal = "game,hand1,hand2\n1,As Kh 9d,2c 3d 5h\n2,,\n"
    by_hand = "game,cards\n1,As Kh 9d\n1,2c 3d 5h\n2,\n2,\n"
    for log, key in ((by_deal, None), (by_hand, "game")):
        report = zjh.audit(file_of(log), deal_column=key, shown_only=True)
        assert (report.verdict, report.hands) == ("clear", 2)


@pytest.mark.parametrize(
    ("log", "options", "message"),
    [
        (
            "a,b,note\n" + "As Kh 9d,2c 3d 5h,ok\n" * 9 + "As Kh 9d,2c 3d 5h,had 7c 7d 7h\n",
            {},
            "11",
        ),
        ("As Kh 9d, 2c 3d 5h\n12:00:01 Ks Kh 9d, 2c 3d 5h\n", {}, "2"),
        ("deal 1 As Kh 9d\nbonus 2c 3d 5h\n", {"pattern": r"deal \d (?P<hand>.*)"}, "2"),
        ("黑桃A 红桃K 方块9\n黑桃2 红桃3 方块1", {}, "2"),
    ],
)
def test_an_unclear_log_is_refused_and_accuses_no_dealer(log, options, message):
    with pytest.raises(zjh.FileFormatError, match=f"line {message}: "):
        zjh.audit(file_of(log), **options)


@pytest.mark.parametrize("step", [1, -1])
def test_a_log_that_sorts_its_hands_accuses_no_seat(rng, step):
    cards = fair(rng, 2_000, 3)
    order = zjh.Evaluator().strength_batch(cards).argsort(axis=1)[:, ::step, np.newaxis]
    log = row_per_deal(rng, np.take_along_axis(cards, order, axis=1))
    report = zjh.audit(log.select("game", "^hand.$"))
    assert (report.verdict, report.frequencies.seats) == ("clear", None)
    assert "winner first" in report.not_checked["seats"]
    chairs = log.select(east="hand0", south="hand1", west="hand2")
    assert zjh.audit(chairs).best_hand.seats.flagged == 1


def test_the_recorded_winners_show_that_a_log_puts_them_first(rng):
    cards = fair(rng, 2_000, 3)
    order = (-zjh.Evaluator().strength_batch(cards).astype(int)).argsort(axis=1)
    folds = rng.random(2_000) < 0.3
    order[folds] = order[folds][:, [1, 0, 2]]
    log = row_per_deal(rng, np.take_along_axis(cards, order[..., np.newaxis], axis=1))
    log = log.with_columns(winner=0, folded=pl.Series(np.where(folds, "1", "")))
    assert zjh.audit(log, winner_column="winner", folded_column="folded").verdict == "clear"


@pytest.mark.parametrize(
    ("column", "values"), [("won", [0, 1]), ("x", ["输", "赢"]), ("x", [0, 1]), ("kind", None)]
)
def test_groups_that_follow_from_the_cards_are_not_tested(rng, column, values):
    cards, evaluator = fair(rng, 2_000, 3), zjh.Evaluator()
    won = evaluator.showdown_batch(cards)[:, np.newaxis] >> np.arange(3) & 1
    groups = evaluator.category_batch(cards) if values is None else np.array(values)[won]
    log = row_per_hand(rng, cards).with_columns(pl.Series(column, groups.ravel()))
    report = zjh.audit(log, group_column=column, **BY_HAND)
    assert (report.verdict, report.frequencies.groups) == ("clear", None)
    assert "follow from the cards" in report.not_checked["groups"]


def test_bots_that_always_get_the_best_hand_are_still_flagged(rng):
    log = row_per_hand(rng, best_at_the_table(rng, 500, 3, share=1))
    is_bot = pl.int_range(pl.len()) % 3 == 2
    log = log.with_columns(is_bot=is_bot, name=pl.when(is_bot).then("game").otherwise("name"))
    assert zjh.audit(log, group_column="is_bot", **BY_HAND).best_hand.groups.flagged == 1


def test_another_deck_accuses_nobody_and_names_the_option(rng):
    short = row_per_deal(rng, fair(rng, 2_000, 3, zjh.Ranking(lowest_rank="6")))
    report = zjh.audit(short, **BY_DEAL)
    (finding,) = report.findings
    assert finding.startswith("No hand holds any of 2, 3, 4, 5.")
    assert "--ranking" in finding
    assert report.to_dict()["frequencies"]["players"] is None
    assert "--ranking" in zjh.audit(file_of("As Kh 9d\nRJ 2c 3d\n")).findings[0]


@pytest.mark.parametrize("winner", ["[As Ah Ad]*", "*[As Ah Ad]", "(As Ah Ad) *"])
def test_a_star_beside_a_hand_is_no_seat_with_hidden_cards(winner):
    with pytest.raises(zjh.FileFormatError, match="would not be seated"):
        zjh.audit(file_of(f"{winner} | 2c 3d 9h | Ks Kh 9d\n"))
    assert zjh.audit(file_of("As Ah Ad | * | Ks Kh 9d\n")).to_dict()["face_down"] == 1
