# SplitMix64: a sequence of random words that can be entered at any point.

from libc.stdint cimport uint64_t


cdef inline uint64_t splitmix_place(uint64_t seed, uint64_t skipped) noexcept nogil:
    return scramble(seed) + skipped * 0x9E3779B97F4A7C15ULL


cdef inline uint64_t splitmix_next(uint64_t* place) noexcept nogil:
    place[0] += 0x9E3779B97F4A7C15ULL
    return scramble(place[0])


cdef inline uint64_t scramble(uint64_t bits) noexcept nogil:
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9ULL
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EBULL
    return bits ^ bits >> 31
