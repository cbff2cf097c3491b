"""Why a hand won or lost, for `zjh compare`, `zjh replay` and `zjh play`."""

from collections.abc import Sequence

from zjh_fast.category import Category
from zjh_fast.evaluator import Evaluator
from zjh_fast.hand import Hand
from zjh_fast.language import Language
from zjh_fast.ranking import Ranking


class Referee:
    """Puts an evaluator's decisions into words. `card_style` is a style of `Hand.format`."""

    def __init__(self, ranking: Ranking, say: Language, card_style: str | None = None) -> None:
        self.evaluator = Evaluator(ranking)
        self._say = say
        self._card_style = card_style or say.card_style

    def hand(self, hand: Hand) -> str:
        say = self._say
        category = say.category(self.evaluator.category(hand))
        return say("{cards} ({category})", cards=hand.format(self._card_style), category=category)

    def comparison(self, challenger: Hand, target: Hand) -> str:
        say = self._say
        reason = self.evaluator.explain(challenger, target, lang=say.lang)
        is_tie = self.evaluator.compare(challenger, target) == 0
        return say("{}; in a tie, the challenger loses", reason) if is_tie else reason

    def showdown(self, hands: Sequence[Hand]) -> dict[int, str]:
        """Return a reason for each hand but the first winner, by its place in `hands`."""
        evaluator, winners = self.evaluator, self.evaluator.showdown(hands)
        best = hands[winners[0]]
        return {
            place: evaluator.explain(best, hand, lang=self._say.lang)
            if place in winners or evaluator.compare(best, hand) > 0
            else self._cycle(best, hand)
            for place, hand in enumerate(hands)
            if place != winners[0]
        }

    def _cycle(self, winner: Hand, loser: Hand) -> str:
        """The loser would not lose to the winner alone, so the ranking's `cycle` put it out."""
        say, ranking, hand = self._say, self.evaluator.ranking, self.hand(loser)
        only_aces = ranking.special_235_beats == "AAA"
        if ranking.cycle == "knockout":
            beaten = say("three aces") if only_aces else say("every leopard")
            return say("{} is out: a special 2-3-5 knocks out {}", hand, beaten)
        if ranking.cycle == "void" and self.evaluator.category(winner) is Category.LEOPARD:
            return say("{} is out: the 2-3-5 exception lapses while an ordinary hand is in", hand)
        beaten = say("three aces") if only_aces else say("a leopard")
        return say("{} is out: a special 2-3-5 that meets {} wins outright", hand, beaten)
