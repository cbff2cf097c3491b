"""The six kinds of hand."""

from enum import IntEnum

_CHINESE = ("单张", "对子", "顺子", "金花", "顺金", "豹子")


class Category(IntEnum):
    """A category is a kind of hand. The values follow the classic order under every ranking."""

    HIGH_CARD = 0
    """单张: a hand of none of the other kinds."""
    PAIR = 1
    """对子: two cards of one rank."""
    STRAIGHT = 2
    """顺子: three ranks in a row."""
    FLUSH = 3
    """金花: three cards of one suit."""
    STRAIGHT_FLUSH = 4
    """顺金: three ranks in a row, all of one suit."""
    LEOPARD = 5
    """豹子: three cards of one rank."""

    @property
    def english(self) -> str:
        """This is the name in English, such as "straight flush"."""
        return self.name.lower().replace("_", " ")

    @property
    def chinese(self) -> str:
        """This is the name in Chinese, such as "顺金"."""
        return _CHINESE[self]
