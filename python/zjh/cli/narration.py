"""A game's events in words, for `zjh replay` and `zjh play`."""

from collections.abc import Sequence

from zjh.cli.terminal import printable
from zjh.table.events import Event
from zjh.table.moves import STEP_KINDS
from zjh.table.views import View
from zjh_fast.evaluator import Evaluator
from zjh_fast.hand import Hand
from zjh_fast.ranking import Ranking

# English is in the past tense, where "you" and "seat 1" take the same verb.
_ENGLISH = {
    "seat": "seat {}",
    "you": "you",
    "hand": "{cards} ({category})",
    "deal": "{seat} dealt, and everyone paid an ante of {stake}.",
    "look": "{seat} looked.",
    "call": "{seat} called, paying {amount}.",
    "raise_to": "{seat} raised the stake to {stake}, paying {amount}.",
    "compare": "{seat} paid {amount} to compare with {target}: {loser} lost.",
    "all_in": "{seat} went all in with {amount} against {target}: {loser} lost.",
    "all_in_again": "{seat} then challenged {target}: {loser} lost.",
    "shove": "{seat} shoved, paying {amount}.",
    "fold": "{seat} folded.",
    "show": "{seat} chose to show.",
    "forfeit": "{seat} forfeited.",
    "timeout": "{seat} ran out of time, and forfeited.",
    "leave": "{seat} left the table.",
    "void": "The game was called off.",
    "showdown_cap": "The cap was reached, which forced a showdown.",
    "showdown_max_rounds": "The last round ended, which forced a showdown.",
    "showdown_shove": "Everyone still in had shoved, which forced a showdown.",
    "refund_void": "{seat} took back {amount}.",
    "rake_void": "The house kept {amount} from those who had left.",
    "refund": "{seat} took back {amount} that the winner had not matched.",
    "rake": "The house took a rake of {amount}.",
    "win": "{seat} won {amount}.",
    "bonus": "{seat} paid {target} a bonus of {amount}.",
    "holding": "{seat} held {hand}.",
    "holding_yours": "Your hand: {hand}.",
    "round": "Round {round}",
    "players": "Players: {}.",
    "stacks": "Chips: {}.",
    "payoffs": "Result: {}.",
    "by_seat": "{} for {}",
    "comma": ", ",
    "unfinished": "The game is not over. Pot: {pot}. Next to act: {seat}.",
}
_CHINESE = {
    "seat": "{}号位",
    "you": "你",
    "hand": "{cards}（{category}）",
    "deal": "{seat}坐庄，每人下底注 {stake}。",
    "look": "{seat}看牌。",
    "call": "{seat}跟注，付 {amount}。",
    "raise_to": "{seat}加注到 {stake}，付 {amount}。",
    "compare": "{seat}付 {amount} 与{target}比牌：{loser}输。",
    "all_in": "{seat}孤注一掷，付 {amount} 与{target}比牌：{loser}输。",
    "all_in_again": "{seat}接着与{target}比牌：{loser}输。",
    "shove": "{seat}全压，付 {amount}。",
    "fold": "{seat}弃牌。",
    "show": "{seat}亮牌。",
    "forfeit": "{seat}弃权。",
    "timeout": "{seat}超时弃权。",
    "leave": "{seat}离桌。",
    "void": "本局解散。",
    "showdown_cap": "达到封顶，强制开牌。",
    "showdown_max_rounds": "达到轮数上限，强制开牌。",
    "showdown_shove": "在局的玩家都已全压，强制开牌。",
    "refund_void": "{seat}收回 {amount}。",
    "rake_void": "离桌玩家已付的 {amount} 计入抽水。",
    "refund": "{seat}收回超出赢家投入的 {amount}。",
    "rake": "抽水 {amount}。",
    "win": "{seat}赢得 {amount}。",
    "bonus": "{seat}付给{target}喜钱 {amount}。",
    "holding": "{seat}的牌是 {hand}。",
    "holding_yours": "你的牌是 {hand}。",
    "round": "第 {round} 轮",
    "players": "玩家：{}。",
    "stacks": "筹码：{}。",
    "payoffs": "结果：{}。",
    "by_seat": "{1} {0}",
    "comma": "，",
    "unfinished": "本局尚未结束。底池 {pot}，轮到{seat}。",
}


class Narrator:
    """Tells one game from its first event, numbering the steps as a saved game does.

    The seat `you`, if any, is spoken to. `card_style` is a style of `Hand.format`.
    """

    def __init__(
        self, lang: str, card_style: str, ranking: Ranking, you: int | None = None
    ) -> None:
        self._evaluator = Evaluator(ranking)
        self._lang = lang
        self._words = _CHINESE if lang == "zh" else _ENGLISH
        self._card_style = card_style
        self._you = you
        self._step = 0
        self._round = 0
        self._last_step: Event | None = None

    def tell(self, event: Event) -> list[str]:
        """The lines for the next event: none for one that another line already covers."""
        if event.kind in ("ante", "end"):
            return []
        if event.kind == "reveal":
            return self.holdings(event.hands)
        if event.kind == "showdown":
            return [self._sentence(f"showdown_{event.reason}", event)]
        if event.kind not in STEP_KINDS:
            void = self._last_step is not None and self._last_step.kind == "void"
            return [self._sentence(f"{event.kind}_void" if void else event.kind, event)]
        lines = self._action(event)
        return lines + [f"      {line}" for line in self.holdings(event.hands)]

    def holdings(self, hands: tuple[Hand | None, ...]) -> list[str]:
        return [
            self._say(
                "holding_yours" if seat == self._you else "holding",
                seat=self.name(seat),
                hand=self.hand(hand),
            )
            for seat, hand in enumerate(hands)
            if hand is not None
        ]

    def outcome(self, view: View) -> str:
        if not view.is_over:
            return self._say("unfinished", pot=view.pot, seat=self.name(view.actor))
        return self._by_seat("payoffs", [f"{chips:+}" if chips else 0 for chips in view.payoffs])

    def players(self, players: Sequence[object]) -> str:
        return self._by_seat("players", ["?" if p is None else printable(str(p)) for p in players])

    def stacks(self, stacks: tuple[int, ...]) -> str:
        return self._by_seat("stacks", stacks)

    def name(self, seat: int | None) -> str:
        return self._words["you"] if seat == self._you else self._words["seat"].format(seat)

    def hand(self, hand: Hand) -> str:
        category = self._evaluator.category(hand)
        name = category.chinese if self._lang == "zh" else category.english
        return self._words["hand"].format(cards=hand.format(self._card_style), category=name)

    def _action(self, event: Event) -> list[str]:
        last, self._last_step = self._last_step, event
        if last is not None and last.seat == event.seat:  # one step may make several events
            if last.kind == event.kind == "all_in":
                return [f"      {self._sentence('all_in_again', event)}"]
            if last.kind == "leave":
                return [f"      {self._sentence(event.kind, event)}"]
        heading = [self._say("round", round=event.round)] if event.round > self._round else []
        self._round = event.round
        self._step += 1
        return [*heading, f"{self._step:>4}. {self._sentence(event.reason or event.kind, event)}"]

    def _sentence(self, key: str, event: Event) -> str:
        return self._say(
            key,
            seat=self.name(event.seat),
            target=self.name(event.target),
            loser=self.name(event.loser),
            amount=event.amount,
            stake=event.stake,
        )

    def _by_seat(self, key: str, values: Sequence[object]) -> str:
        parts = (self._words["by_seat"].format(v, self.name(seat)) for seat, v in enumerate(values))
        return self._words[key].format(self._words["comma"].join(parts))

    def _say(self, key: str, **values: object) -> str:
        text = self._words[key].format(**values)
        return text[0].upper() + text[1:]
