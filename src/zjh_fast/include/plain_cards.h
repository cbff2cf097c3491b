/* The quickest way from Python's plainest hands, three ints or three bytes, to card ids. */
#ifndef ZJH_PLAIN_CARDS_H
#define ZJH_PLAIN_CARDS_H

#include <Python.h>

#include "numbering.h"

#ifdef __GNUC__
#define ZJH_LIKELY(condition) __builtin_expect(condition, 1)
#define ZJH_INLINE static inline __attribute__((always_inline))
#else
#define ZJH_LIKELY(condition) (condition)
#define ZJH_INLINE static inline
#endif

enum { ZJH_SMALL_INTS = 256 };

/* Where the int 0 lives, if the small ints follow it in one array, as they do from Python 3.11.
 * A number then comes from its address, without waiting to read the object. */
static uintptr_t zjh_small_ints = (uintptr_t)-1 / 2; /* until found, far from every object */

static inline void zjh_find_small_ints(void) {
    uintptr_t first = 0;
    for (long value = 0; value < ZJH_SMALL_INTS; value++) {
        PyObject *number = PyLong_FromLong(value); /* cached, so it can't fail and is never freed */
        uintptr_t address = (uintptr_t)number;
        Py_DECREF(number);
        if (value == 0) first = address;
        if (address != first + value * sizeof(PyLongObject)) return;
    }
    zjh_small_ints = first;
}

static inline unsigned zjh_card_or_id(const zjh_numbering *numbering, uint64_t number) {
    return numbering ? zjh_card_of(numbering, number) : number < 64 ? (unsigned)number : ZJH_NO_CARD;
}

/* The card that an int names, or ZJH_NO_CARD; that may also mean "look closer". Never raises.
 * With no numbering it is the int itself, which saves a load, and the caller checks its range. */
ZJH_INLINE unsigned zjh_plain_card(const zjh_numbering *numbering, PyObject *value) {
    size_t place = ((uintptr_t)value - zjh_small_ints) / sizeof(PyLongObject);
    if (ZJH_LIKELY(place < ZJH_SMALL_INTS))
        return numbering ? numbering->card_by_byte[place] : (unsigned)place;
    if (!PyLong_CheckExact(value)) return ZJH_NO_CARD;
    PyLongObject *number = (PyLongObject *)value;
#if PY_VERSION_HEX >= 0x030C0000
    if (!PyUnstable_Long_IsCompact(number)) return ZJH_NO_CARD;
    return zjh_card_or_id(numbering, (uint64_t)PyUnstable_Long_CompactValue(number));
#else
    if ((size_t)Py_SIZE(value) > 1) return ZJH_NO_CARD;
    /* Zero has no digits, but room for one. */
    return zjh_card_or_id(numbering, Py_SIZE(value) * number->ob_digit[0]);
#endif
}

static inline int zjh_all_cards(const unsigned *ids) { return (ids[0] | ids[1] | ids[2]) < 64; }

ZJH_INLINE int zjh_three_plain_items(const zjh_numbering *numbering, PyObject **items,
                                     Py_ssize_t size, unsigned *ids) {
    if (size != 3) return 0;
    ids[0] = zjh_plain_card(numbering, items[0]);
    ids[1] = zjh_plain_card(numbering, items[1]);
    ids[2] = zjh_plain_card(numbering, items[2]);
    return zjh_all_cards(ids);
}

/* Reads a list or tuple of three numbers, which may repeat. Returns 0 for anything else. */
ZJH_INLINE int zjh_plain_cards(const zjh_numbering *numbering, PyObject *hand, unsigned *ids) {
    int found = 0;
    if (PyList_CheckExact(hand)) {
#ifdef Py_GIL_DISABLED
        Py_BEGIN_CRITICAL_SECTION(hand);
#endif
        PyObject **items = ((PyListObject *)hand)->ob_item;
        found = zjh_three_plain_items(numbering, items, Py_SIZE(hand), ids);
#ifdef Py_GIL_DISABLED
        Py_END_CRITICAL_SECTION();
#endif
    } else if (PyTuple_CheckExact(hand)) {
        PyObject **items = ((PyTupleObject *)hand)->ob_item;
        found = zjh_three_plain_items(numbering, items, Py_SIZE(hand), ids);
    }
    return found;
}

/* Likewise for what is known to be a tuple, of any subtype. */
ZJH_INLINE int zjh_tuple_cards(const zjh_numbering *numbering, PyObject *hand, unsigned *ids) {
    return zjh_three_plain_items(numbering, ((PyTupleObject *)hand)->ob_item, Py_SIZE(hand), ids);
}

/* Likewise for three bytes. */
static inline int zjh_packed_cards(const zjh_numbering *numbering, PyObject *hand, unsigned *ids) {
    if (!PyBytes_CheckExact(hand) || PyBytes_GET_SIZE(hand) != 3) return 0;
    const uint8_t *numbers = (const uint8_t *)PyBytes_AS_STRING(hand);
    for (int card = 0; card < 3; card++) ids[card] = numbering->card_by_byte[numbers[card]];
    return zjh_all_cards(ids);
}

#endif
