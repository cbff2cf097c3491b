"""The words for a step that the betting rules refuse. No card is in reach, so none can leak."""

from zjh.errors import IllegalActionError, whole_number
from zjh.table import betting
from zjh.table.betting import Betting
from zjh.table.forms import MOST_COMPILED, RulesForm, plain_form
from zjh.table.moves import CODES, StepKind
from zjh.table.refusals import WORDS, refusal
from zjh.table.rules import Rules

_CAUSES = {getattr(betting, cause.upper(), None): cause for cause in WORDS}


def price_of(form: RulesForm, game: Betting, seat: int, kind: StepKind, number: int) -> int:
    """Return what a step costs, or raise why it is refused. `number` is a stake or a target."""
    if form.is_compiled and not 0 <= number <= MOST_COMPILED:
        form = plain_form(form.rules)
        game = form.copy(game)
    price: int = form.betting.price(game, seat, CODES[kind], number)
    if price < 0:
        raise _refusal(form.rules, plain_form(form.rules).copy(game), seat, kind, number, price)
    return price


def _refusal(
    rules: Rules, game: Betting, seat: int, kind: StepKind, number: int, code: int
) -> IllegalActionError:
    """Each refusal takes those of these values that its words name."""
    first_rounds = {
        betting.EARLY_LOOK: rules.blind_rounds + 1,
        betting.EARLY_COMPARE: rules.compare_from_round,
        betting.EARLY_SHOVE: rules.shove_from_round,
    }
    call = betting.bet_cost(game, seat, game.stake)
    cost = game.shove_price or call
    if code == betting.SHOVE_TOO_SMALL:
        cost = betting.shove_cost(game)
    elif code == betting.NOT_ENOUGH_CHIPS and kind == "raise_to":
        cost = betting.bet_cost(game, seat, number)
    elif code == betting.NOT_ENOUGH_CHIPS and kind == "compare":
        cost = betting.compare_cost(game, seat, number)
    return refusal(
        _CAUSES[code],
        seat=seat,
        actor=game.actor,
        round=first_rounds.get(code),
        max_bets=rules.max_bets,
        stake=number,
        target=number,
        present=game.stake,
        limit=game.max_stake,
        stakes=[rung * game.ante for rung in rules.stakes or ()],
        rung=betting.rung_above(game, game.stake),
        cost=cost,
        call=call,
        stack=game.stacks[seat],
        action="call" if betting.call_price(game, seat) >= 0 else "compare",
    )


def any_out_of_turn(rules: Rules, game: Betting) -> bool:
    """Whether these rules could now let a player act without the turn."""
    return rules.allow_show if game.reason else rules.look_out_of_turn or rules.fold_out_of_turn


def checked_seat(game: Betting, seat: int) -> int:
    if type(seat) is not int:
        seat = whole_number("the seat", seat)
    if not 0 <= seat < game.seats:
        raise refusal("no_such_seat", seat=seat, last=game.seats - 1)
    return seat


def check_running(game: Betting) -> None:
    if game.reason:
        raise refusal("game_over")
