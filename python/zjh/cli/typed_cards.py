"""Cards that are typed or pasted as arguments, and the room whose cards they are."""

import argparse
import re
import unicodedata

from zjh.cli.options import UsageError, add_codec, add_hex, add_ranking, as_usage, preset_or_file
from zjh.codecs import load_codec
from zjh.errors import CardError, quote
from zjh_fast.hand import card_name
from zjh_fast.ranking import Ranking

_WORD = r"""[^\s,;、|"'()\[\]{}]+"""
_DECIMAL, _HEXADECIMAL = "0x[0-9a-f]{1,20}|[0-9]{1,20}", "(0x)?[0-9a-f]{1,20}"
_BYTE = "0x[0-9a-f]+|[0-9][0-9a-f]"


def add_room(parser: argparse.ArgumentParser) -> None:
    """Add `--ranking` and `--rules`, which both set `args.ranking`, and the options of a codec."""
    either = parser.add_mutually_exclusive_group()
    add_ranking(either)
    either.add_argument(
        "--rules",
        dest="ranking",
        type=preset_or_file(parser, lambda name: _ranking_of({"preset": name}), _ranking_of),
        default=argparse.SUPPRESS,
        metavar="NAME|FILE",
        help="order the hands as this room does: classic, yimu, or a TOML or JSON file",
    )
    add_codec(parser)
    add_hex(parser)


class CardReader:
    """Turns a server's numbers into the text of their cards, as the arguments of `add_room` say."""

    def __init__(self, args: argparse.Namespace) -> None:
        if args.hex and args.codec is None:
            raise UsageError("--hex needs --codec, which says what card each number is")
        with as_usage():
            self._codec = None if args.codec is None else load_codec(args.codec)
        self._is_hex, self._jokers = args.hex, args.ranking.jokers > 0

    def cards(self, text: str) -> str:
        """Return the cards as text. Text that is not numbers is returned as it is."""
        words = _words_of(text)
        form = _HEXADECIMAL if self._is_hex else _DECIMAL
        if self._codec is not None and words and all(re.fullmatch(form, w) for w in words):
            numbers = [int(w, 16 if self._is_hex or w.startswith("0x") else 10) for w in words]
            cards = [self._codec.decode(number, jokers=self._jokers) for number in numbers]
            return " ".join(map(card_name, cards))
        # "2d 3c 4d" may be cards or numbers, and a guess could name the wrong winner.
        if self._codec is not None and words and all(re.fullmatch(_BYTE, w) for w in words):
            raise CardError(
                f"{quote(text)} may be hexadecimal numbers: if so, add --hex; "
                "if not, leave out --codec"
            )
        return text

    def hand(self, text: str) -> str:
        """As `cards`, and numbers that came with no codec are refused with advice."""
        words = _words_of(text)
        if (
            self._codec is None
            and len(words) == 3
            and all(re.fullmatch(_DECIMAL, w) for w in words)
        ):
            raise CardError(
                f"{quote(text)} has no suit; write cards like As, A♠ or 黑桃A, "
                "or if they are a server's numbers, name their codec with --codec"
            )
        return self.cards(text)

    def hand_or_range(self, text: str) -> str:
        """One word, such as 999, is a term of a range and not a card's number."""
        return text if len(_words_of(text)) == 1 else self.hand(text)


def _words_of(text: str) -> list[str]:
    return re.findall(_WORD, unicodedata.normalize("NFKC", text).lower())


def _ranking_of(settings: dict[str, object]) -> Ranking:
    from zjh.table.rules import Rules  # only now, since it takes longer than the command

    return Rules.from_dict(settings).ranking
