"""The six kinds of hand."""

from enum import IntEnum

_CHINESE = ("单张", "对子", "顺子", "金花", "顺金", "豹子")


class Category(IntEnum):
    """A category is a kind of hand. The values follow the classic order under every ranking."""

    HIGH_CARD = 0
    PAIR = 1
    STRAIGHT = 2
    FLUSH = 3
    STRAIGHT_FLUSH = 4
    LEOPARD = 5

    @property
    def english(self) -> str:
        """This is the name in English, such as "straight flush"."""
        return self.name.lower().replace("_", " ")

    @property
    def chinese(self) -> str:
        """This is the name in Chinese, such as "顺金"."""
        return _CHINESE[self]
