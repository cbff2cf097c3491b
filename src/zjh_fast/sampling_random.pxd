# cython: cdivision=True
# Seeded random numbers without bias: xoshiro256++, started by SplitMix64.

from libc.stdint cimport uint16_t, uint64_t


cdef extern from "sampling_multiply.h" nogil:
    uint64_t multiply_wide "zjh_multiply_wide"(uint64_t* low, uint64_t factor)


cdef struct Random:
    uint64_t a, b, c, d


cdef inline uint64_t scramble(uint64_t bits) noexcept nogil:
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9ULL
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EBULL
    return bits ^ bits >> 31


cdef inline Random stream_of(uint64_t seed, uint64_t number) noexcept nogil:
    """One of a seed's independent streams."""
    cdef uint64_t step = 0x9E3779B97F4A7C15ULL
    cdef uint64_t start = scramble(seed) + 4 * step * number
    return Random(
        scramble(start + step),
        scramble(start + 2 * step),
        scramble(start + 3 * step),
        scramble(start + 4 * step),
    )


cdef inline uint64_t rotate(uint64_t bits, int places) noexcept nogil:
    return bits << places | bits >> (64 - places)


cdef inline uint64_t next_word(Random* random) noexcept nogil:
    cdef uint64_t word = rotate(random.a + random.d, 23) + random.a
    cdef uint64_t shifted = random.b << 17
    random.c ^= random.a
    random.d ^= random.b
    random.b ^= random.c
    random.a ^= random.d
    random.c ^= shifted
    random.d = rotate(random.d, 45)
    return word


cdef inline void draw_three(
    Random* random, uint64_t first, uint64_t second, uint64_t third, uint16_t* picks
) noexcept nogil:
    """Draw a number below each of three limits from one word, by multiplying instead of dividing.

    The few words that would make some results likelier than others are drawn again.
    """
    cdef uint64_t results = first * second * third
    cdef uint64_t rest

    while True:
        rest = next_word(random)
        picks[0] = multiply_wide(&rest, first)
        picks[1] = multiply_wide(&rest, second)
        picks[2] = multiply_wide(&rest, third)
        if rest >= results or rest >= (0 - results) % results:
            return
