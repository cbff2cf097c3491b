from zjh_fast.hand import Hand
from zjh_fast.ranking import Ranking

def explain_comparison(a: Hand, b: Hand, outcome: int, ranking: Ranking, lang: str) -> str: ...
