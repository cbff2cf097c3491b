"""The words of every refusal, in English and Chinese."""

from typing import Any

from zjh.codes import Code
from zjh.errors import IllegalActionError, quote

_CHINESE_KINDS = {"call": "跟注", "raise_to": "加注", "compare": "比牌"}
_LONGEST_NUMBER = 10**80

# By cause: the code that clients see, the English and the Chinese. Causes may share a code.
WORDS: dict[str, tuple[Code, str, str]] = {
    # Messages. `value` is what the client sent, already quoted, since it may be anything.
    "not_an_object": (
        "bad_message",
        "a message must be a JSON object, not {value}",
        "消息必须是 JSON 对象，不能是 {value}",
    ),
    "missing_field": ("bad_message", 'the message has no "{field}"', '消息缺少 "{field}"'),
    "not_text": (
        "bad_message",
        '"{field}" must be a string, not {value}',
        '"{field}" 必须是字符串，不能是 {value}',
    ),
    "not_a_number": (
        "bad_message",
        '"{field}" must be a whole number, not {value}',
        '"{field}" 必须是整数，不能是 {value}',
    ),
    "stray_field": (
        "bad_message",
        '{kind} takes no "{field}", but got {value}',
        '{kind} 不带 "{field}"，却收到了 {value}',
    ),
    "unknown_action": (
        "unknown_action",
        "there is no action {value}; there are: {kinds}",
        "没有 {value} 这个操作；可用的有：{kinds}",
    ),
    "stale_turn": (
        "stale_turn",
        "the message is for turn {sent}, but this is turn {turn}",
        "这条消息属于第 {sent} 手，现在是第 {turn} 手",
    ),
    "stale_action": (
        "stale_action",
        "seat {seat} was offered that action for {offered}, but it now costs {cost}",
        "{seat}号位的这个操作原需 {offered}，现在需要 {cost}",
    ),
    "not_a_cursor": (
        "bad_cursor",
        "a cursor is a game's number and a count of events, both at least 0, not {value}",
        "游标由局号和事件数组成，两者都不能小于 0，不能是 {value}",
    ),
    "cursor_ahead": (
        "bad_cursor",
        "since={value} is past the {event_count} events of game {game}; "
        "pass a cursor that the table gave, or None for all events",
        "游标 {value} 超出了第 {game} 局的 {event_count} 个事件",
    ),
    # Who may act
    "no_such_seat": (
        "no_such_seat",
        "there is no seat {seat}; the seats are 0 to {last}",
        "没有{seat}号位；座位是 0 至 {last}",
    ),
    "game_over": ("game_over", "the game is over", "本局已经结束"),
    "player_out": ("player_out", "seat {seat} is out of this game", "{seat}号位已经出局"),
    "player_left": ("player_out", "seat {seat} has left this game", "{seat}号位已经离开"),
    "not_your_turn": (
        "not_your_turn",
        "it is the turn of seat {actor}, not of seat {seat}",
        "现在轮到{actor}号位，不是{seat}号位",
    ),
    # Actions
    "already_looked": ("already_looked", "seat {seat} has already looked", "{seat}号位已经看过牌"),
    "early_look": (
        "too_early",
        "seat {seat} may not look before round {round}",
        "{seat}号位要到第 {round} 轮才能看牌",
    ),
    "no_bets_left": (
        "no_bets_left",
        "seat {seat} has reached the limit of {max_bets} bets",
        "{seat}号位已下满 {max_bets} 手，不能再跟注或加注",
    ),
    "low_stake": (
        "bad_stake",
        "seat {seat} can't raise to {stake}: the stake is already {present}",
        "{seat}号位不能加注到 {stake}：单注已经是 {present}",
    ),
    "high_stake": (
        "bad_stake",
        "seat {seat} can't raise to {stake}: the limit is {limit}",
        "{seat}号位不能加注到 {stake}：单注封顶是 {limit}",
    ),
    "off_the_ladder": (
        "bad_stake",
        "seat {seat} can't raise to {stake}: the stakes are {stakes}",
        "{seat}号位不能加注到 {stake}：加注档位是 {stakes}",
    ),
    "skipped_rung": (
        "bad_stake",
        "seat {seat} can't raise to {stake}: a raise goes only to the next stake, which is {rung}",
        "{seat}号位不能加注到 {stake}：只能逐级加注，下一档是 {rung}",
    ),
    "blind_challenger": (
        "must_look",
        "seat {seat} must look before challenging another player",
        "{seat}号位要先看牌才能比牌",
    ),
    "bad_target": (
        "bad_target",
        "seat {seat} can't compare with seat {target}: the target must be another player who is in",
        "{seat}号位不能与{target}号位比牌：只能与其他未出局的玩家比牌",
    ),
    "early_compare": (
        "too_early",
        "seat {seat} may not compare before round {round}",
        "{seat}号位要到第 {round} 轮才能比牌",
    ),
    "blind_until_last_two": (
        "blind_target",
        "seat {seat} may not challenge a blind player until only two are in",
        "只剩两人时，{seat}号位才能与未看牌的玩家比牌",
    ),
    "seen_against_blind": (
        "blind_target",
        "seat {seat} has looked, so may not challenge a blind player",
        "{seat}号位已经看牌，不能与未看牌的玩家比牌",
    ),
    "not_enough_chips": (
        "not_enough_chips",
        "that costs {cost}, and seat {seat} has {stack}",
        "需要付 {cost}，{seat}号位只有 {stack}",
    ),
    "all_in_not_needed": (
        "all_in_not_needed",
        "seat {seat} can still {action}, so may not go all in",
        "{seat}号位还能{action}，不能孤注一掷",
    ),
    "no_shoving": ("not_allowed", "these rules have no shove", "本房间不能全压"),
    "early_shove": (
        "too_early",
        "seat {seat} may not shove before round {round}",
        "{seat}号位要到第 {round} 轮才能全压",
    ),
    "shove_until_last_two": (
        "too_early",
        "seat {seat} may not shove until only two are in",
        "只剩两人时，{seat}号位才能全压",
    ),
    "shove_too_small": (
        "shove_too_small",
        "a shove would be {cost}, which is less than the call of {call} for seat {seat}",
        "全压只有 {cost}，少于{seat}号位跟注所需的 {call}",
    ),
    "shove_pending": (
        "shove_pending",
        "after a shove, seat {seat} may only look, shove for {cost} or fold",
        "已有人全压，{seat}号位只能看牌、全压 {cost} 或弃牌",
    ),
    "no_showing": ("not_allowed", "these rules let nobody show a hand", "本房间不能亮牌"),
    "early_show": (
        "too_early",
        "seat {seat} may not show before the game has ended",
        "{seat}号位要等本局结束才能亮牌",
    ),
    "already_shown": ("already_shown", "seat {seat} has already shown", "{seat}号位已经亮过牌"),
    # The table
    "already_joined": ("already_joined", "{player} is already at the table", "{player} 已经入座"),
    "table_full": (
        "table_full",
        "{player} can't join: all {chairs} chairs are taken",
        "{player} 无法入座：{chairs} 个位子都已坐满",
    ),
    "no_such_chair": (
        "no_such_chair",
        "there is no chair {chair}; the chairs are 0 to {last}",
        "没有{chair}号位子；位子是 0 至 {last}",
    ),
    "over_buy_in": (
        "over_buy_in",
        "{player} would have {chips} chips, and the most that a player may bring is {limit}",
        "{player} 的筹码将达到 {chips}，超过带入上限 {limit}",
    ),
    "chair_taken": ("chair_taken", "chair {chair} is taken", "{chair}号位子已经有人"),
    "unknown_player": ("unknown_player", "{player} is not at the table", "{player} 不在这一桌"),
    "not_dealt_in": ("not_dealt_in", "{player} has not been dealt in", "{player} 没有参加本局"),
    "stale_game": (
        "stale_game",
        "the message is for game {sent}, not {game}",
        "这条消息属于第 {sent} 局，现在是第 {game} 局",
    ),
    "early_leave": (
        "game_running",
        "{player} can't leave until the game has ended",
        "{player} 要等本局结束才能离开",
    ),
    "game_running": ("game_running", "game {game} has not ended", "第 {game} 局还没有结束"),
    "table_finished": (
        "table_finished",
        "this table has played all its {games} games",
        "本桌的 {games} 局已经全部打完",
    ),
    # Sealed deals
    "sealed": (
        "sealed",
        "the next deal is sealed, so it takes no {argument}",
        "下一局已经封牌，不能再指定 {argument}",
    ),
    "seal_waits": (
        "sealed",
        "a seal is waiting for its seeds; deal that game, or call unseal() first",
        "已经封牌，正在等待种子；请先发牌或撤销封牌",
    ),
    "seal_voided": (
        "seal_voided",
        "a change of players voided the seal; seal again, or call unseal() for a plain deal",
        "封牌已因玩家变动而作废；请重新封牌，或撤销封牌后按普通方式发牌",
    ),
    "no_pledges": (
        "not_pledged",
        "a seal needs the pledge of at least one player",
        "封牌至少需要一位玩家的承诺",
    ),
    "no_seal_pending": (
        "not_sealed",
        "no seal is waiting for seeds: none was made, or a change of players voided it",
        "没有等待种子的封牌：尚未封牌，或已因玩家变动而作废",
    ),
    "not_sealed": (
        "not_sealed",
        "this game was not sealed, so it has no receipt",
        "本局没有封牌，所以没有凭证",
    ),
    "bad_pledge": (
        "bad_pledge",
        "the pledge of {player} must be 64 hex digits",
        "{player} 的承诺必须是 64 位十六进制数",
    ),
    "bad_seed": (
        "bad_seed",
        "the seed of {player} is not the one that they pledged",
        "{player} 的种子与承诺不符",
    ),
    "missing_seed": (
        "missing_seed",
        "{player} pledged a seed and has not sent it",
        "{player} 承诺了种子，但还没有发来",
    ),
    "not_pledged": ("not_pledged", "{player} pledged no seed", "{player} 没有承诺种子"),
}


def refusal(cause: str, **values: Any) -> IllegalActionError:
    """The error for one of the causes in `WORDS`. Its details are the values that it names."""
    code, english, chinese = WORDS[cause]
    details = {name: _sendable(value) for name, value in values.items() if f"{{{name}}}" in english}
    shown = {name: _in_words(value) for name, value in details.items()}
    shown["player"] = quote(values.get("player"))
    in_chinese = {**shown, "action": _CHINESE_KINDS.get(values.get("action", ""))}
    return IllegalActionError(
        code, english.format_map(shown), chinese=chinese.format_map(in_chinese), details=details
    )


def _in_words(value: object) -> str:
    return ", ".join(map(str, value)) if isinstance(value, list) else str(value)


def _sendable(value: object) -> object:
    """As a JSON value. A client may send a number too long for Python to write."""
    if isinstance(value, (tuple, list)):
        return [_sendable(item) for item in value]
    return quote(value) if isinstance(value, int) and abs(value) > _LONGEST_NUMBER else value
