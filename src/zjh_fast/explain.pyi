from zjh_fast.category import Category
from zjh_fast.hand import Hand
from zjh_fast.lookup import Lookup

def explain_comparison(
    lookup: Lookup, a: tuple[Hand, Category], b: tuple[Hand, Category], outcome: int, lang: str
) -> str: ...
def holding_order(lookup: Lookup, cards: tuple[int, int, int]) -> list[int]: ...
