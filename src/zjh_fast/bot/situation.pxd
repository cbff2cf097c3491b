from zjh_fast.play.betting cimport Betting
from zjh_fast.play.dealing cimport Move

# What the network chooses among. The last resorts of an all-in and of an answer to a shove are
# showdowns too, so they count as a challenge to the strongest rival.
cdef enum:
    FOLD, CALL, CHALLENGE_STRONGEST, CHALLENGE_WEAKEST
    SMALL_RAISE, LARGE_RAISE, TOP_RAISE, SHOVE, LOOK
    CHOICES


# The choices that the actor has now. A fold comes first, if it is among them.
cdef struct Menu:
    int count
    int choices[<int>CHOICES]
    Move moves[<int>CHOICES]


# Write the actor's menu, and the network's 64 inputs. They follow from what is public.
cdef void describe(Betting game, Menu* menu, float* inputs) noexcept nogil
