# The C types of python/zjh/table/betting.py, which says what each name means.

cimport cython

ctypedef long long Chips

cdef int MOST_SEATS, NOBODY
cdef int FOLD, LOOK, CALL, ALL_IN, SHOVE, COMPARE, RAISE_TO, SHOW, FORFEIT, LEAVE, VOID
cdef int RUNNING, BY_FOLD, BY_COMPARE, BY_ALL_IN, BY_CAP, BY_MAX_ROUNDS, BY_SHOVE, BY_VOID
cdef int GAME_OVER, PLAYER_OUT, PLAYER_LEFT, NOT_YOUR_TURN, ALREADY_LOOKED, EARLY_LOOK
cdef int NO_BETS_LEFT, LOW_STAKE, HIGH_STAKE, OFF_THE_LADDER, SKIPPED_RUNG, BAD_TARGET
cdef int EARLY_COMPARE, BLIND_CHALLENGER, BLIND_UNTIL_LAST_TWO, SEEN_AGAINST_BLIND
cdef int NOT_ENOUGH_CHIPS, ALL_IN_NOT_NEEDED, NO_SHOVING, EARLY_SHOVE, SHOVE_UNTIL_LAST_TWO
cdef int SHOVE_TOO_SMALL, SHOVE_PENDING, NO_SHOWING, EARLY_SHOW, ALREADY_SHOWN


@cython.final
cdef class Room:
    cdef public Chips ante, ante_percent, cap, max_stake_antes, largest_number
    cdef public long long max_bets, max_rounds, blind_rounds, compare_from_round, shove_from_round
    cdef public Chips seen_factor, compare_factor, final_compare_factor, blind_target_factor
    cdef public Chips rake_hundredths, rake_cap
    cdef public bint clockwise, credit, cap_is_shortest, limit_prices, raise_by_one_rung
    cdef public bint blind_may_compare, last_two_compare_early, shove_needs_last_two
    cdef public bint blind_are_shielded, shield_ends_at_last_two, shield_admits_blind
    cdef public bint look_out_of_turn, fold_out_of_turn, allow_show
    cdef public bint all_in_wins_pot, rake_on_winnings
    cdef public bint bonus_in_antes, bonus_to_holders, bonus_matches_start, bonus_matches_rest
    cdef public int rungs
    cdef public Chips[6] bonus
    cdef public Chips[128] stakes


@cython.final
cdef class Betting:
    cdef public Room room
    # `dealing.overwrite` copies all from `seats` to `prizes`.
    cdef public int seats, dealer, actor, players_in, target, reason, winners
    cdef public bint is_all_in
    cdef public Chips ante, cap, max_stake, stake, pot, shove_price, rake
    cdef public long long turn, round
    cdef public int[18] order, beaten_by
    cdef public bint[18] is_in, looked, shoved, has_left, has_shown
    cdef public long long[18] bets
    cdef public Chips[18] starting_stacks, stacks, paid, paid_seen, refunds, prizes


cpdef void start(Betting game, int dealer) noexcept nogil
cpdef Chips price(Betting game, int seat, int kind, Chips number) noexcept nogil
cpdef void play(Betting game, int seat, int kind, Chips number, Chips cost) noexcept nogil
cpdef int decide(Betting game, int outcome) noexcept nogil
cpdef tuple legal_actions(Betting game, int seat, offer)
cpdef tuple seat_views(Betting game, view)

cdef int seat_after(Betting game, int seat) noexcept nogil
cdef Chips look_price(Betting game, int seat) noexcept nogil
cdef Chips call_price(Betting game, int seat) noexcept nogil
cdef Chips raise_price(Betting game, int seat, Chips stake) noexcept nogil
cdef Chips all_in_price(Betting game, int seat) noexcept nogil
cdef Chips first_shove_price(Betting game, int seat) noexcept nogil
cdef Chips show_price(Betting game, int seat) noexcept nogil
cdef Chips bet_cost(Betting game, int seat, Chips stake) noexcept nogil
cdef Chips compare_cost(Betting game, int seat, Chips target) noexcept nogil
cdef Chips shove_cost(Betting game) noexcept nogil
cdef Chips within_cap(Betting game, int seat, Chips cost) noexcept nogil
cdef Chips if_affordable(Betting game, int seat, Chips cost) noexcept nogil
cdef bint has_bets_left(Betting game, int seat) noexcept nogil
cdef bint is_shielded(Betting game, int seat, Chips target) noexcept nogil
cdef Chips rung_above(Betting game, Chips stake) noexcept nogil
cdef Chips highest_stake(Betting game, int seat) noexcept nogil
cdef void give_up(Betting game, int seat) noexcept nogil
cdef int next_in(Betting game, int seat) noexcept nogil
cdef void end(Betting game, int reason, bint ends_turn) noexcept nogil


@cython.locals(last_two=bint, is_early=bint)
cdef Chips compare_price(Betting game, int seat, Chips target) noexcept nogil


@cython.locals(seat=int, next_round=cython.longlong)
cdef void pass_turn(Betting game) noexcept nogil
