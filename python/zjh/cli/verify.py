"""`zjh verify`: check the receipt of a sealed deal."""

import argparse
import json
import sys

from zjh.cli.options import UsageError, add_lang, require_stdin
from zjh.errors import ZjhError, quote
from zjh.seals.verifier import LARGEST_RECEIPT, VerificationError, Verified, verify
from zjh.table.cards import hand_to_json
from zjh.table.seals import checked_seed

_WORDS = {
    "en": {
        "valid": "The receipt matches seal {serial}, for game {game}.",
        "seat": "  seat {seat}, {player}: {hand}",
        "closed": "not opened",
        "seeded": "Dealt by the seeds of {}.",
        "yours": "Your seed took part.",
        "limits": "Not proved: that the server kept the cards secret, or paid out rightly.",
    },
    "zh": {
        "valid": "凭证与第 {serial} 次封牌相符（第 {game} 局）。",
        "seat": "  座位 {seat}，{player}：{hand}",
        "closed": "未公开",
        "seeded": "发牌所用的种子来自 {}。",
        "yours": "你的种子参与了发牌。",
        "limits": "不能证明：服务器没有泄露牌面，以及结算无误。",
    },
}
_CAUSES_IN_CHINESE = {
    "malformed": "凭证或封牌记录的格式有误",
    "seal": "凭证不属于这次封牌",
    "rules": "规则与封牌记录不符",
    "seat": "座位与封牌记录不符",
    "seed": "种子与承诺不符",
    "left_out": "有种子没有参与发牌，服务器因此可以挑选牌局",
    "deck": "牌堆与封牌记录不符，或不是一副完整的牌",
    "card": "牌与封存的不符",
    "closed": "凭证没有公开你自己的牌",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("receipt", metavar="RECEIPT", help="a JSON file; - for stdin")
    add("--seal", required=True, metavar="FILE", help="the seal, as it was sent before the deal")
    add("--seed", required=True, type=_seed, metavar="HEX", help="the seed that you sent for it")
    add("--json", action="store_true", help="print the result as JSON")
    add_lang(parser)


def run(args: argparse.Namespace) -> int:
    if args.receipt == args.seal == "-":
        raise UsageError("only one of the receipt and the seal can come from standard input")
    try:
        proved = verify(_read(args.receipt), seal=_read(args.seal), seed=args.seed)
    except VerificationError as error:
        if args.json:
            print(json.dumps({"valid": False, "code": error.code, "message": str(error)}))
            return 1
        cause = f"验证失败，{_CAUSES_IN_CHINESE[error.code]}" if args.lang == "zh" else "not valid"
        raise ZjhError(f"{cause}: {error}") from error
    if args.json:
        print(json.dumps(_as_json(proved)))
    else:
        print(*_as_lines(proved, args.lang), sep="\n")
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


def _as_lines(proved: Verified, lang: str) -> list[str]:
    words, seal = _WORDS[lang], proved.seal
    lines = [words["valid"].format(serial=seal.serial, game=seal.game)]
    for seat, (player, hand) in enumerate(zip(seal.players, proved.hands, strict=True)):
        cards = hand.format("chinese" if lang == "zh" else "ascii") if hand else words["closed"]
        lines.append(words["seat"].format(seat=seat, player=quote(player), hand=cards))
    seeded = words["seeded"].format(", ".join(map(quote, proved.seeded)))
    return [*lines, seeded, words["yours"], words["limits"]]
