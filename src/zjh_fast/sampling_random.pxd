# cython: cdivision=True
# Seeded random numbers without bias. The generator is SFC64, started by SplitMix64.

from libc.stdint cimport int16_t, uint8_t, uint16_t, uint32_t, uint64_t

cdef enum:
    LANES = 64  # numbers worked on at once, in loops that compilers turn into vector code
    MOST_NUMBERS = 2048  # drawn by one call
    MOST_WORDS = 512  # that hold 16 bits for each


cdef struct Random:
    uint64_t a, b, c, counter


cdef union Noise:
    uint64_t words[MOST_WORDS]
    uint16_t parts[MOST_NUMBERS]


cdef inline uint64_t scramble(uint64_t bits) noexcept nogil:
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9ULL
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EBULL
    return bits ^ bits >> 31


cdef inline Random stream_of(uint64_t seed, uint64_t number) noexcept nogil:
    """One of a seed's independent streams."""
    cdef uint64_t step = 0x9E3779B97F4A7C15ULL
    cdef uint64_t start = scramble(seed) + 3 * step * number
    return Random(scramble(start + step), scramble(start + 2 * step), scramble(start + 3 * step), 1)


cdef inline uint64_t next_word(Random* random) noexcept nogil:
    cdef uint64_t word = random.a + random.b + random.counter
    random.counter += 1
    random.a = random.b ^ random.b >> 11
    random.b = random.c * 9
    random.c = (random.c << 24 | random.c >> 40) + word
    return word


cdef inline void draw_below(
    Random* random, uint16_t limit, uint8_t* numbers, Py_ssize_t groups
) noexcept nogil:
    """Draw some groups of LANES numbers, each below a limit of at most 256."""
    cdef Noise noise
    cdef Py_ssize_t group

    make_noise(random, noise.words, groups)
    for group in range(groups):
        while not scale_noise(&noise, group * LANES, limit, numbers):
            make_noise(random, &noise.words[group * LANES // 4], 1)


cdef inline void make_noise(Random* shared, uint64_t* words, Py_ssize_t groups) noexcept nogil:
    cdef Random random = shared[0]  # a copy can stay in registers
    cdef Py_ssize_t group, i

    for group in range(groups):
        for i in range(LANES // 4):
            words[group * LANES // 4 + i] = next_word(&random)
    shared[0] = random


cdef inline bint scale_noise(
    const Noise* noise, Py_ssize_t first, uint16_t limit, uint8_t* numbers
) noexcept nogil:
    """Scale a group's 16-bit values to the limit: each number is the top half of a product.

    The few values that leave the lowest bottom halves would make some numbers likelier than
    others. Return false if the group has one, and so must be drawn again.
    """
    cdef int16_t lowest = 0x7FFF  # less 0x8000, since more processors have a signed minimum
    cdef uint16_t part
    cdef Py_ssize_t lane

    for lane in range(LANES):
        part = noise.parts[first + lane]
        numbers[first + lane] = <uint32_t>part * limit >> 16
        lowest = min(lowest, <int16_t>(part * limit - 0x8000))
    return lowest + 0x8000 >= 0x10000 % limit
