"""`zjh verify`: check the receipt of a sealed deal."""

import argparse
import json
import sys

from zjh.cli.options import UsageError, add_lang, require_stdin
from zjh.errors import ZjhError, quote
from zjh.seals.verifier import LARGEST_RECEIPT, VerificationError, Verified, verify
from zjh.table.cards import hand_to_json
from zjh.table.seals import checked_seed
from zjh_fast.language import Language, phrase

# By code: the gist of each error, since its details are always in English.
_CAUSES = {
    "malformed": phrase("the receipt or the seal is malformed"),
    "seal": phrase("the receipt is for another seal"),
    "rules": phrase("the rules are not the seal's"),
    "seat": phrase("the seat is not the seal's"),
    "seed": phrase("a seed is not the one that was pledged"),
    "left_out": phrase("a seed was left out, so the server could choose among deals"),
    "deck": phrase("the deck is not the sealed one, or is not whole"),
    "card": phrase("a card is not the sealed one"),
    "closed": phrase("the receipt does not open your own hand"),
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("receipt", metavar="RECEIPT", help="a JSON file; - for stdin")
    add("--seal", required=True, metavar="FILE", help="the seal, as it was sent before the deal")
    add("--seed", required=True, type=_seed, metavar="HEX", help="the seed that you sent for it")
    add("--json", action="store_true", help="print the result as JSON")
    add_lang(parser)


def run(args: argparse.Namespace) -> int:
    say = Language(args.lang)
    if args.receipt == args.seal == "-":
        raise UsageError("only one of the receipt and the seal can come from standard input")
    try:
        proved = verify(_read(args.receipt), seal=_read(args.seal), seed=args.seed)
    except VerificationError as error:
        if args.json:
            print(json.dumps({"valid": False, "code": error.code, "message": str(error)}))
            return 1
        cause = say("not valid, since {}", say(_CAUSES[error.code]))
        cause = cause if say.is_chinese else "not valid"
        raise ZjhError(f"{cause}: {error}") from error
    if args.json:
        print(json.dumps(_as_json(proved)))
    else:
        print(*_as_lines(proved, say), sep="\n")
    return 0


def _seed(text: str) -> str:
    try:
        return checked_seed(text)
    except ZjhError as error:
        raise argparse.ArgumentTypeError(str(error)) from None


def _read(path: str) -> bytes:
    if path == "-":
        require_stdin()
    with open(sys.stdin.fileno() if path == "-" else path, "rb", closefd=path != "-") as file:
        return file.read(LARGEST_RECEIPT + 1)  # enough to refuse a file of any size


def _as_json(proved: Verified) -> dict[str, object]:
    return {
        "valid": True,
        "players": proved.seal.players,
        "hands": [hand_to_json(hand) for hand in proved.hands],
        "seeded": proved.seeded,
        "without": proved.without,
    }


def _as_lines(proved: Verified, say: Language) -> list[str]:
    seal = proved.seal
    lines = [
        say(
            "The receipt matches seal {serial}, for game {game}.",
            serial=seal.serial,
            game=seal.game,
        )
    ]
    for seat, (player, hand) in enumerate(zip(seal.players, proved.hands, strict=True)):
        cards = hand.format(say.card_style) if hand else say("not opened")
        lines.append(
            say("  seat {seat}, {player}: {hand}", seat=seat, player=quote(player), hand=cards)
        )
    return [
        *lines,
        say("Dealt by the seeds of {}.", ", ".join(map(quote, proved.seeded))),
        say("Your seed took part."),
        say("Not proved: that the server kept the cards secret, or paid out rightly."),
    ]
