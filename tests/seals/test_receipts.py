"""Real, changed and forged receipts. Each test runs on both verifiers."""

import copy
import json
import random
from pathlib import Path

import pytest
from seal_helpers import NAMES, dealt, dealt_without_ann, folded, paths_in, put

import zjh
from both_verifiers import language, verifier  # noqa: F401
from zjh.table import commitments
from zjh.table.commitments import commit_card, commit_place, digest

# ruff: noqa: F811

SAVED = Path(__file__).parent / "saved"
OTHER = "ab" * 32
DECK = [zjh.format_card(card) for card in range(52)]


@pytest.mark.parametrize(
    ("ranking", "seats"),
    [
        ({}, 17),
        ({"jokers": 1}, 2),
        ({"jokers": 2}, 18),
        ({"lowest_rank": "9"}, 8),
        ({"lowest_rank": "T", "jokers": 1, "wild_ranks": "A"}, 7),
    ],
    ids=str,
)
def test_every_deck(verifier, ranking, seats):
    _, game, seal, seeds = folded(
        range(seats), ranking=ranking, max_players=seats, show_at_end="all"
    )
    proved = verifier(game.receipt(None), seal, seeds[0])
    assert proved == {"hands": game.all_hands(), "seeded": tuple(range(seats))}
    cards = {card for hand in proved["hands"] for card in hand.cards}
    assert len(cards) == 3 * seats
    assert cards <= set(game.rules.ranking.deck)


@pytest.mark.parametrize("preset", ["classic", "yimu"])
def test_a_receipt_opens_what_the_view_shows_at_every_step(verifier, preset):
    rng = random.Random(0)
    for _ in range(4):
        _, game, seal, seeds = dealt(preset=preset, allow_show=True, reveal_compared=True)
        steps = [lambda game=game: game.show(0)]
        while True:
            for seat, seed in enumerate(seeds.values()):
                proved, hands = verifier(game.receipt(seat), seal, seed), game.view(seat).hands
                assert proved == ({"hands": hands, "seeded": NAMES} if hands[seat] else "closed")
            if not game.is_over:
                game.apply(game.actor, rng.choice(game.legal_actions()))
            elif steps:
                steps.pop()()
            else:
                break


def test_names_and_numbers_that_languages_write_differently(verifier):
    names = ["é", "e\u0301", "🂡\u2028\x7f", '"\\/\n\x00\x1f', "", "7", 7, -1, 2**53 + 1, 2**53]
    rules = {"max_players": 10, "rake_percent": 0.07, "rake_cap": 10**30, "bonus": {"豹子": 3}}
    _, game, seal, seeds = folded(names, **rules)
    proved = verifier(game.receipt(0), seal, seeds[names[0]])
    assert proved["seeded"] == (*names[:8], "9007199254740993", "9007199254740992")


def test_json_that_was_written_again_by_another_library(verifier):
    _, game, seal, seeds = folded()
    # Some clients have only floats, and no order of keys.
    receipt, seal = (
        json.loads(json.dumps(it), parse_int=float, object_pairs_hook=lambda p: dict(p[::-1]))
        for it in (game.receipt(1), seal)
    )
    assert verifier(receipt, seal, seeds[7])["hands"] == game.view(1).hands


def test_stored_receipts_stay_valid(verifier):
    receipt = json.loads((SAVED / "receipt-v1.json").read_text("utf-8"))
    game = zjh.Game.from_json((SAVED / "sealed-game-v2.json").read_bytes())
    assert verifier(receipt, receipt["seal"], bytes(range(32)).hex())["hands"] == game.view(0).hands
    assert game.receipt(0) == receipt


def backwards(values):
    return values[::-1]


@pytest.mark.parametrize(
    ("path", "new", "cause"),
    [
        (("hands", 0, 0, "card"), lambda card: "As" if card != "As" else "Ks", "card"),
        (("hands", 0, 0, "card"), "RJ", "card"),
        (("hands", 0, 0, "salt"), OTHER, "card"),
        (("hands",), backwards, "seat"),
        (("hands", 0), backwards, "seat"),
        (("seeds", 1), OTHER, "seed"),
        (("seeds",), backwards, "seed"),
        (("seeds", 1), None, "seed"),
        (("without",), ["ann"], "seed"),
        (("by_place", 51), OTHER, "deck"),
        (("by_card",), backwards, "deck"),
        (("seal", "rules", "rake_percent"), 5, "rules"),
        (("seal", "rules", "min_stack"), True, "rules"),
        (("seal", "rules", "ranking", "jokers"), 2, "rules"),
        (("seal", "rules", "bonus"), {"pair": 1}, "rules"),
        (("seal", "players"), backwards, "seat"),
        (("seal", "players", 1), "7", "seat"),
        (("seal", "dealer"), lambda seat: (seat + 1) % 3, "seat"),
        (("seal", "serial"), 2, "seal"),
        (("seal", "game"), 2, "seal"),
        (("seal", "pledges", 0), OTHER, "seal"),
        (("seal", "deck"), OTHER, "seal"),
        (("version",), 2, "malformed"),
        (("version",), True, "malformed"),
        (("hands", 0), lambda hand: hand[:2], "malformed"),
        (("seeds",), lambda seeds: [*seeds, None], "malformed"),
        (("by_card",), lambda hashes: hashes[1:], "malformed"),
        (("by_place", 0), lambda it: it + "\n", "malformed"),
        (("note",), "trust me", "malformed"),
    ],
    ids=lambda value: "" if callable(value) else str(value)[:40],
)
def test_a_change_is_named(verifier, path, new, cause):
    _, game, seal, seeds = folded(show_at_end="all")
    receipt = game.receipt(0)
    if path == ("note",):
        receipt["note"] = None
    put(receipt, path, new)
    assert verifier(receipt, seal, seeds["ann"]) == cause


def test_no_value_can_be_changed_unnoticed(verifier):
    _, game, seal, seeds = folded(show_at_end="all")
    true, causes = game.receipt(0), set()
    for path in paths_in(true, 3):
        for new in (None, False, 99, "x", [], {}, [[]]):
            put(receipt := json.loads(json.dumps(true)), path, new)
            closes_a_hand = new is None and path[:-1] == ("hands",)
            if json.dumps(receipt) != json.dumps(true) and not closes_a_hand:
                causes.add(str(verifier(receipt, seal, seeds["ann"])))
    assert causes == {"malformed", "seal", "rules", "seat", "seed", "card"}


def test_the_draw_depends_on_the_whole_seal(verifier):
    _, game, seal, seeds = folded(show_at_end="all")
    for path, new in [(("serial",), 2), (("rules", "ante"), 11), (("players", 0), "eve")]:
        receipt = game.receipt(0)
        put(receipt["seal"], path, new)
        assert verifier(receipt, receipt["seal"], seeds["ann"]) == "seat"
    assert verifier(folded().game.receipt(0), seal, seeds["ann"]) == "seal"


def test_a_released_deal_that_left_a_seed_out_proves_nothing_to_anyone(verifier):
    _, game, seal, seeds = dealt_without_ann()
    for seat, seed in enumerate(seeds.values()):
        assert verifier(game.receipt(seat), seal, seed) == "left_out"


def test_a_player_needs_their_own_seed_and_their_own_hand(verifier):
    _, game, seal, seeds = folded()
    assert verifier(game.receipt(0), seal, OTHER) == "left_out"  # as if the pledge was swapped
    for viewer in (None, 1):
        assert verifier(game.receipt(viewer), seal, seeds["ann"]) == "closed"


def forged(cards, seal, seeds):
    """A house's receipt for any cards that it likes. The seal changes to fit."""
    salts = [digest("forged", place) for place in range(len(cards))]
    by_place = list(map(commit_card, cards, salts))
    last = {card: commit_place(place, salts[place]) for place, card in enumerate(cards)}
    by_card = [last.get(card, OTHER) for card in DECK[-len(cards) :]]
    seal = {**copy.deepcopy(seal), "deck": digest("deck", by_place, by_card)}
    places = commitments.places_by_seat(seal, seeds, len(cards))
    return {
        "format": "zjh-receipt",
        "version": 1,
        "seal": seal,
        "seeds": seeds,
        "without": [],
        "hands": [[{"card": cards[at], "salt": salts[at]} for at in own] for own in places],
        "by_place": by_place,
        "by_card": by_card,
    }


def test_a_repeated_card_is_caught_although_its_twin_stays_closed(verifier):
    _, _, seal, seeds = dealt()
    seeds = list(seeds.values())
    honest = forged(DECK, seal, seeds)
    assert all(verifier(honest, honest["seal"], seeds[0])["hands"])

    # Only the four aces, thirteen times each. Each can be opened in one place, at most.
    receipt = forged(DECK[-4:] * 13, seal, seeds)
    places = commitments.places_by_seat(receipt["seal"], seeds, 52)
    seat = next(seat for seat, own in enumerate(places) if min(own) < 48)
    receipt["hands"] = [hand if n == seat else None for n, hand in enumerate(receipt["hands"])]
    assert verifier(receipt, receipt["seal"], seeds[seat]) == "deck"

    short = forged(DECK[-24:], seal, seeds)
    assert verifier(short, short["seal"], seeds[0]) == "malformed"


def test_rules_that_a_later_version_adds_are_covered_and_need_not_be_understood(verifier):
    _, _, seal, seeds = dealt()
    seal["rules"]["side_bets"] = seal["rules"]["ranking"]["extra"] = [1, 2.5]
    receipt = forged(DECK, seal, list(seeds.values()))
    assert all(verifier(receipt, receipt["seal"], seeds["ann"])["hands"])
