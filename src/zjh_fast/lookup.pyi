from typing import final

from zjh_fast.ranking import Ranking

@final
class Lookup:
    def __new__(cls, ranking: Ranking) -> Lookup: ...
    @property
    def ranking(self) -> Ranking: ...

def lookup_for(ranking: Ranking | str) -> Lookup: ...
