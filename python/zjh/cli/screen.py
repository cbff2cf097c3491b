"""What `zjh play` shows its player, and how it reads their moves."""

import re
import time
import unicodedata
from typing import Any, Literal

from rich import box
from rich.console import Console
from rich.table import Table as Grid
from rich.text import Text

from zjh.cli.narration import Narrator
from zjh.errors import IllegalActionError
from zjh.table.events import Event
from zjh.table.moves import LegalAction
from zjh.table.views import SeatView, View
from zjh_fast.ranking import Ranking

_ENGLISH = {
    "game": "Game {number}",
    "columns": "|Chips|Paid||Cards",
    "summary": "Pot {pot}, stake {stake}",
    "summary_capped": "Pot {pot}, stake {stake}, cap {cap}",
    "blind": "blind",
    "looked": "looked",
    "shoved": "shoved",
    "out": "out",
    "look": "look at your cards",
    "call": "call for {cost}",
    "raise_to": "raise the stake to N, {min_stake} to {max_stake}, for {cost} or more",
    "rung": "raise the stake to {min_stake} for {cost}",
    "compare": "compare with seat {target} for {cost}",
    "all_in": "go all in for {cost}",
    "shove": "shove for {cost}",
    "fold": "fold",
    "quit": "quit",
    "show": "w shows everyone your hand, Enter keeps it hidden: ",
    "again": "Enter deals the next game, q quits: ",
    "rebuy": "Seat {seat} bought {chips} more chips.",
    "broke": "You have too few chips for another game.",
    "finished": "All {games} games have been played.",
    "goodbye": "You leave with {chips} chips ({change:+}).",
    "refused": "Type one of the moves listed.",
    "bad_message": "Type r with a stake, v with a seat, and any other move alone.",
    "bad_stake": "That stake is outside the range.",
    "bad_target": "Compare with another seat that is still in.",
    "too_early": "It is too early in the game for that.",
    "already_looked": "You have already looked.",
    "no_bets_left": "You have no bets left.",
    "not_enough_chips": "You don't have the chips for that.",
    "all_in_not_needed": "All in is only for when you can pay for nothing else.",
}
_CHINESE = {
    "game": "第 {number} 局",
    "columns": "|筹码|已下注||手牌",
    "summary": "底池 {pot}，单注 {stake}",
    "summary_capped": "底池 {pot}，单注 {stake}，封顶 {cap}",
    "blind": "未看牌",
    "looked": "已看牌",
    "shoved": "已全压",
    "out": "出局",
    "look": "看牌",
    "call": "跟注，付 {cost}",
    "raise_to": "加注到 N（{min_stake} 至 {max_stake}），至少付 {cost}",
    "rung": "加注到 {min_stake}，付 {cost}",
    "compare": "与{target}号位比牌，付 {cost}",
    "all_in": "孤注一掷，付 {cost}",
    "shove": "全压，付 {cost}",
    "fold": "弃牌",
    "quit": "退出",
    "show": "输入 w 亮牌，按回车不亮：",
    "again": "按回车开始下一局，输入 q 退出：",
    "rebuy": "{seat}号位补充了 {chips} 筹码。",
    "broke": "你的筹码不够再玩一局了。",
    "finished": "{games} 局已经全部打完。",
    "goodbye": "你带着 {chips} 筹码离开（{change:+}）。",
    "refused": "请输入上面列出的操作。",
    "bad_message": "r 后面写单注，v 后面写座位号，其他操作不带数字。",
    "bad_stake": "加注不在允许的范围内。",
    "bad_target": "只能与其他未出局的玩家比牌。",
    "too_early": "这一轮还不能这样做。",
    "already_looked": "你已经看过牌了。",
    "no_bets_left": "你的下注次数已用完。",
    "not_enough_chips": "你的筹码不够。",
    "all_in_not_needed": "只有付不起其他操作时才能孤注一掷。",
}
# The first spelling of each is the key that the menu shows.
_SPELLINGS = {
    "look": ("l", "look", "看", "看牌"),
    "call": ("c", "call", "跟", "跟注"),
    "raise_to": ("r", "raise", "raiseto", "加", "加注", "加注到"),
    "compare": ("v", "vs", "compare", "比", "比牌"),
    "all_in": ("a", "allin", "孤注一掷"),
    "shove": ("s", "shove", "全压", "全押"),
    "show": ("w", "show", "亮", "亮牌"),
    "fold": ("f", "fold", "弃", "弃牌"),
    "quit": ("q", "quit", "exit", "退出"),
}
_KINDS = {word: kind for kind, words in _SPELLINGS.items() for word in words}
_MOVE = re.compile(r"(\D+?)(?<!-)(\d{1,30})?")
_RED_CARD = r"[0-9JQKA]+[♥♦]|(?:红桃|方块)[0-9JQKA]+|RJ|大王"
_PAUSE_SECONDS = 0.4


class Quit(Exception):
    """The player asked to stop, or their input ended."""


class Screen:
    """The terminal of the player in `seat`."""

    def __init__(self, lang: Literal["en", "zh"], seat: int, ranking: Ranking) -> None:
        self._lang = lang
        self._ranking = ranking
        self._seat = seat
        self._words = _CHINESE if lang == "zh" else _ENGLISH
        self._console = Console(highlight=False, markup=False, emoji=False)
        self._narrator = self._new_narrator()

    def start_game(self, number: int) -> None:
        self._narrator = self._new_narrator()
        self._console.rule(self._words["game"].format(number=number))

    def say(self, key: str, **values: object) -> None:
        self._console.print(self._words[key].format(**values), style="bold")

    def refuse(self, error: IllegalActionError) -> None:
        """In the terminal's own words, where it has any that fit."""
        own_words = (
            None if error.details.keys() & {"stakes", "rung"} else self._words.get(error.code)
        )
        text = own_words or error.text(self._lang)
        self._console.print(text[0].upper() + text[1:], style="yellow")

    def tell(self, events: list[Event]) -> None:
        for event in events:
            for line in self._narrator.tell(event):
                self._console.print(_coloured(line))

    def tell_outcome(self, view: View) -> None:
        self._console.print(self._narrator.outcome(view), style="bold")

    def pause(self) -> None:
        """Let a person follow the bots' moves. A pipe is not kept waiting."""
        if self._console.file.isatty():
            time.sleep(_PAUSE_SECONDS)

    def show_turn(self, view: View) -> None:
        grid = Grid(box=box.SIMPLE_HEAD)
        for column, heading in enumerate(self._words["columns"].split("|")):
            grid.add_column(heading, justify="right" if column in (1, 2) else "left")
        for seat in view.seats:
            grid.add_row(*self._row(seat), style=None if seat.is_in else "dim")
        self._console.print(grid)
        summary = "summary" if view.cap is None else "summary_capped"
        self.say(summary, pot=view.pot, stake=view.stake, cap=view.cap)
        menu = [self._menu_line(action) for action in view.legal_actions]
        menu.append((_SPELLINGS["quit"][0], self._words["quit"]))
        width = max(4, *(len(key) for key, _ in menu))
        for key, text in menu:
            self._console.print(Text.assemble((f"  {key:<{width}} ", "bold cyan"), text))

    def ask_move(self, view: View) -> dict[str, Any]:
        """The player's next move as a message, which the game may still refuse."""
        while True:
            kind, number = self._read("> ")
            if kind is not None:
                return _message(kind, number, view)
            self._console.print(self._words["refused"], style="yellow")

    def ask_to_show(self) -> bool:
        return self._read(self._words["show"])[0] == "show"

    def ask_to_go_on(self) -> None:
        self._read(self._words["again"])

    def _read(self, prompt: str) -> tuple[str | None, int | None]:
        try:
            line = input(prompt)
        except EOFError:
            self._console.print()
            raise Quit from None
        except UnicodeDecodeError:
            return None, None
        kind, number = _parse(line)
        if kind == "quit":
            raise Quit
        return kind, number

    def _menu_line(self, action: LegalAction) -> tuple[str, str]:
        """What to type, and what it does."""
        is_rung = action.kind == "raise_to" and action.min_stake == action.max_stake
        number = action.min_stake if is_rung else "N" if action.min_stake else action.target
        letter = _SPELLINGS[action.kind][0]
        text = self._words["rung" if is_rung else action.kind].format(**action.to_dict())
        return letter if number is None else f"{letter} {number}", text

    def _row(self, seat: SeatView) -> tuple[str | Text, ...]:
        playing = "shoved" if seat.shoved else "looked" if seat.looked else "blind"
        state = playing if seat.is_in else "out"
        cards = "" if seat.hand is None else _coloured(self._narrator.hand(seat.hand))
        name = self._narrator.name(seat.seat).capitalize()
        return name, str(seat.stack), str(seat.paid), self._words[state], cards

    def _new_narrator(self) -> Narrator:
        style = "chinese" if self._lang == "zh" else "symbols"
        return Narrator(self._lang, style, self._ranking, self._seat)


def _parse(line: str) -> tuple[str | None, int | None]:
    # NFKC reads the full-width letters and digits of a Chinese input method.
    match = _MOVE.fullmatch(unicodedata.normalize("NFKC", line).strip(" \t\r\ufeff").lower())
    if match is None:
        return None, None
    word = re.sub(r"[\s_-]", "", match[1])
    return _KINDS.get(word), None if match[2] is None else int(match[2])


def _message(kind: str, number: int | None, view: View) -> dict[str, Any]:
    others = [seat.seat for seat in view.seats if seat.is_in and seat.seat != view.viewer]
    if kind == "compare" and number is None and len(others) == 1:
        number = others[0]
    return {"kind": kind, "target" if kind == "compare" else "stake": number}


def _coloured(line: str) -> Text:
    text = Text(line)
    text.highlight_regex(_RED_CARD, "red")
    return text
