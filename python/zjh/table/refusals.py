"""The words of every refusal."""

from typing import Any

from zjh.codes import Code
from zjh.errors import IllegalActionError, quote
from zjh_fast.language import Language, phrase

_KINDS = (phrase("call"), phrase("raise_to"), phrase("compare"))  # that a refusal may name
_LONGEST_NUMBER = 10**80

# By cause: the code that clients see, and the message. Causes may share a code.
WORDS: dict[str, tuple[Code, str]] = {
    # Messages. `value` is what the client sent, already quoted, since it may be anything.
    "not_an_object": ("bad_message", phrase("a message must be a JSON object, not {value}")),
    "missing_field": ("bad_message", phrase('the message has no "{field}"')),
    "not_text": ("bad_message", phrase('"{field}" must be a string, not {value}')),
    "not_a_number": ("bad_message", phrase('"{field}" must be a whole number, not {value}')),
    "stray_field": ("bad_message", phrase('{kind} takes no "{field}", but got {value}')),
    "unknown_action": ("unknown_action", phrase("there is no action {value}; there are: {kinds}")),
    "stale_turn": ("stale_turn", phrase("the message is for turn {sent}, but this is turn {turn}")),
    "stale_action": (
        "stale_action",
        phrase("seat {seat} was offered that action for {offered}, but it now costs {cost}"),
    ),
    "not_a_cursor": (
        "bad_cursor",
        phrase("a cursor is a game's number and a count of events, both at least 0, not {value}"),
    ),
    "cursor_ahead": (
        "bad_cursor",
        phrase(
            "since={value} is past the {event_count} events of game {game}; "
            "pass a cursor that the table gave, or None for all events"
        ),
    ),
    # Who may act
    "no_such_seat": ("no_such_seat", phrase("there is no seat {seat}; the seats are 0 to {last}")),
    "game_over": ("game_over", phrase("the game is over")),
    "player_out": ("player_out", phrase("seat {seat} is out of this game")),
    "player_left": ("player_out", phrase("seat {seat} has left this game")),
    "not_your_turn": (
        "not_your_turn",
        phrase("it is the turn of seat {actor}, not of seat {seat}"),
    ),
    # Actions
    "already_looked": ("already_looked", phrase("seat {seat} has already looked")),
    "early_look": ("too_early", phrase("seat {seat} may not look before round {round}")),
    "no_bets_left": (
        "no_bets_left",
        phrase("seat {seat} has reached the limit of {max_bets} bets"),
    ),
    "low_stake": (
        "bad_stake",
        phrase("seat {seat} can't raise to {stake}: the stake is already {present}"),
    ),
    "high_stake": ("bad_stake", phrase("seat {seat} can't raise to {stake}: the limit is {limit}")),
    "off_the_ladder": (
        "bad_stake",
        phrase("seat {seat} can't raise to {stake}: the stakes are {stakes}"),
    ),
    "skipped_rung": (
        "bad_stake",
        phrase(
            "seat {seat} can't raise to {stake}: "
            "a raise goes only to the next stake, which is {rung}"
        ),
    ),
    "blind_challenger": (
        "must_look",
        phrase("seat {seat} must look before challenging another player"),
    ),
    "bad_target": (
        "bad_target",
        phrase(
            "seat {seat} can't compare with seat {target}: "
            "the target must be another player who is in"
        ),
    ),
    "early_compare": ("too_early", phrase("seat {seat} may not compare before round {round}")),
    "blind_until_last_two": (
        "blind_target",
        phrase("seat {seat} may not challenge a blind player until only two are in"),
    ),
    "seen_against_blind": (
        "blind_target",
        phrase("seat {seat} has looked, so may not challenge a blind player"),
    ),
    "not_enough_chips": (
        "not_enough_chips",
        phrase("that costs {cost}, and seat {seat} has {stack}"),
    ),
    "all_in_not_needed": (
        "all_in_not_needed",
        phrase("seat {seat} can still {action}, so may not go all in"),
    ),
    "no_shoving": ("not_allowed", phrase("these rules have no shove")),
    "early_shove": ("too_early", phrase("seat {seat} may not shove before round {round}")),
    "shove_until_last_two": (
        "too_early",
        phrase("seat {seat} may not shove until only two are in"),
    ),
    "shove_too_small": (
        "shove_too_small",
        phrase("a shove would be {cost}, which is less than the call of {call} for seat {seat}"),
    ),
    "shove_pending": (
        "shove_pending",
        phrase("after a shove, seat {seat} may only look, shove for {cost} or fold"),
    ),
    "no_showing": ("not_allowed", phrase("these rules let nobody show a hand")),
    "early_show": ("too_early", phrase("seat {seat} may not show before the game has ended")),
    "already_shown": ("already_shown", phrase("seat {seat} has already shown")),
    # The table
    "already_joined": ("already_joined", phrase("{player} is already at the table")),
    "table_full": ("table_full", phrase("{player} can't join: all {chairs} chairs are taken")),
    "no_such_chair": (
        "no_such_chair",
        phrase("there is no chair {chair}; the chairs are 0 to {last}"),
    ),
    "over_buy_in": (
        "over_buy_in",
        phrase(
            "{player} would have {chips} chips, and the most that a player may bring is {limit}"
        ),
    ),
    "chair_taken": ("chair_taken", phrase("chair {chair} is taken")),
    "unknown_player": ("unknown_player", phrase("{player} is not at the table")),
    "not_dealt_in": ("not_dealt_in", phrase("{player} has not been dealt in")),
    "stale_game": ("stale_game", phrase("the message is for game {sent}, not {game}")),
    "early_leave": ("game_running", phrase("{player} can't leave until the game has ended")),
    "game_running": ("game_running", phrase("game {game} has not ended")),
    "table_finished": ("table_finished", phrase("this table has played all its {games} games")),
    # Sealed deals
    "sealed": ("sealed", phrase("the next deal is sealed, so it takes no {argument}")),
    "seal_waits": (
        "sealed",
        phrase("a seal is waiting for its seeds; deal that game, or call unseal() first"),
    ),
    "seal_voided": (
        "seal_voided",
        phrase(
            "a change of players voided the seal; seal again, or call unseal() for a plain deal"
        ),
    ),
    "no_pledges": ("not_pledged", phrase("a seal needs the pledge of at least one player")),
    "no_seal_pending": (
        "not_sealed",
        phrase("no seal is waiting for seeds: none was made, or a change of players voided it"),
    ),
    "not_sealed": ("not_sealed", phrase("this game was not sealed, so it has no receipt")),
    "bad_pledge": ("bad_pledge", phrase("the pledge of {player} must be 64 hex digits")),
    "bad_seed": ("bad_seed", phrase("the seed of {player} is not the one that they pledged")),
    "missing_seed": ("missing_seed", phrase("{player} pledged a seed and has not sent it")),
    "not_pledged": ("not_pledged", phrase("{player} pledged no seed")),
}


def refusal(cause: str, **values: Any) -> IllegalActionError:
    """The error for one of the causes in `WORDS`. Its details are the values that it names."""
    code, english = WORDS[cause]
    details = {name: _sendable(value) for name, value in values.items() if f"{{{name}}}" in english}
    shown = {name: _in_words(value) for name, value in details.items()}
    shown["player"] = quote(values.get("player"))
    say, action = Language("zh"), values.get("action")
    chinese = say(english, **shown | {"action": say(action) if action in _KINDS else ""})
    return IllegalActionError(code, english.format_map(shown), chinese=chinese, details=details)


def _in_words(value: object) -> str:
    return ", ".join(map(str, value)) if isinstance(value, list) else str(value)


def _sendable(value: object) -> object:
    """As a JSON value. A client may send a number too long for Python to write."""
    if isinstance(value, (tuple, list)):
        return [_sendable(item) for item in value]
    return quote(value) if isinstance(value, int) and abs(value) > _LONGEST_NUMBER else value
