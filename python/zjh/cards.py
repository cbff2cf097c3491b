"""Cards and hands. A card id is 4 * rank + suit: ranks from 0 for the two, suits ♦ ♣ ♥ ♠."""

from zjh_fast.category import Category
from zjh_fast.hand import Hand, format_card, parse_card, parse_cards

__all__ = ["Category", "Hand", "format_card", "parse_card", "parse_cards"]
