"""Receipts: a VerificationError, or hands that the true deal had."""

import json
import random

from saved_games import WORDS, mutate, play

import zjh

__all__ = ["SEEDS", "WORDS", "check", "mutate"]

TRUE_HANDS = {}  # by the seal's hash of the deck


def receipt_of(lowest_rank, jokers):
    """Short decks keep a receipt within the fuzzer's longest input."""
    ranking = zjh.Ranking(lowest_rank=lowest_rank, jokers=jokers)
    table = zjh.Table(zjh.Rules.preset("yimu", ranking=ranking, rake_percent=2.5))
    for player in ("ann", 7, "波"):
        table.join(player, 500)
    seeds = {"ann": bytes(32), 7: bytes(range(32))}
    seal = table.seal({player: zjh.pledge(seed) for player, seed in seeds.items()})
    game = table.deal(seeds=seeds)
    play(game, random.Random(jokers), turns=100)
    TRUE_HANDS[seal.deck] = game.all_hands()
    return json.dumps(game.receipt(0), separators=(",", ":")).encode()


SEEDS = [receipt_of("T", 0), receipt_of("T", 2), receipt_of("9", 1)]
SEALS = [json.loads(seed)["seal"] for seed in SEEDS]


def verified(data, seal):
    try:
        return zjh.verify(data, seal=seal, seed=bytes(32))
    except zjh.VerificationError as error:
        assert 0 < len(str(error).encode()) < 2000
        assert str(error).isprintable()
        return None


def check(data):
    """Returns whether a true seal accepts it."""
    try:
        own_seal = json.loads(data)["seal"]
    except (ValueError, RecursionError, TypeError, KeyError):
        own_seal = data
    # A house may have sent any seal at all, so that must be read as safely as the receipt.
    verified(data, own_seal)
    seal = next((seal for seal in SEALS if seal["deck"].encode() in data), SEALS[0])
    if proved := verified(data, seal):
        for hand, true in zip(proved.hands, TRUE_HANDS[seal["deck"]], strict=True):
            assert hand in (None, true)
    return proved is not None
