from typing import Any, final

from zjh_fast.hand import Hand
from zjh_fast.play.dealing import Deck, Policy

@final
class StylePolicy(Policy):
    def __new__(cls, style: Any) -> StylePolicy: ...
    def ranked_kinds(self, deck: Deck, hand: Hand | None, round: int, random: int) -> list[int]: ...
