/* The quickest way from Python's plainest hand, three ints, to card ids. */
#ifndef ZJH_PLAIN_IDS_H
#define ZJH_PLAIN_IDS_H

#include <Python.h>

#ifdef __GNUC__
#define ZJH_LIKELY(condition) __builtin_expect(condition, 1)
#else
#define ZJH_LIKELY(condition) (condition)
#endif

enum { ZJH_NOT_PLAIN = 255 };

/* Where the int 0 lives, if the ints to 51 follow it in one array, as they do from Python 3.11.
 * An id then comes from its address, without waiting to read the object. */
static uintptr_t zjh_small_ints;

static inline void zjh_find_small_ints(void) {
    uintptr_t addresses[52];
    for (long id = 0; id < 52; id++) {
        PyObject *number = PyLong_FromLong(id); /* cached, so it can't fail and is never freed */
        addresses[id] = (uintptr_t)number;
        Py_DECREF(number);
        if (addresses[id] != addresses[0] + id * sizeof(PyLongObject)) return;
    }
    zjh_small_ints = addresses[0];
}

/* An int from 0 to 51 as it is; ZJH_NOT_PLAIN for anything else. Never raises. */
static inline unsigned zjh_plain_id(PyObject *value) {
    size_t place = ((uintptr_t)value - zjh_small_ints) / sizeof(PyLongObject);
    if (ZJH_LIKELY(place < 52)) return (unsigned)place;
    if (!PyLong_CheckExact(value)) return ZJH_NOT_PLAIN;
    PyLongObject *number = (PyLongObject *)value;
#if PY_VERSION_HEX >= 0x030C0000
    if (!PyUnstable_Long_IsCompact(number)) return ZJH_NOT_PLAIN;
    size_t id = (size_t)PyUnstable_Long_CompactValue(number);
#else
    if ((size_t)Py_SIZE(value) > 1) return ZJH_NOT_PLAIN;
    size_t id = Py_SIZE(value) * number->ob_digit[0]; /* zero has no digits, but room for one */
#endif
    return id < 52 ? (unsigned)id : ZJH_NOT_PLAIN;
}

static inline int zjh_three_plain_items(PyObject **items, Py_ssize_t size, unsigned *ids) {
    if (size != 3) return 0;
    ids[0] = zjh_plain_id(items[0]);
    ids[1] = zjh_plain_id(items[1]);
    ids[2] = zjh_plain_id(items[2]);
    return (ids[0] | ids[1] | ids[2]) != ZJH_NOT_PLAIN;
}

/* Reads a list or tuple of three ids, which may repeat. Returns 0 for anything else. */
static inline int zjh_plain_ids(PyObject *hand, unsigned *ids) {
    int found = 0;
    if (PyList_CheckExact(hand)) {
#ifdef Py_GIL_DISABLED
        Py_BEGIN_CRITICAL_SECTION(hand);
#endif
        found = zjh_three_plain_items(((PyListObject *)hand)->ob_item, Py_SIZE(hand), ids);
#ifdef Py_GIL_DISABLED
        Py_END_CRITICAL_SECTION();
#endif
    } else if (PyTuple_CheckExact(hand)) {
        found = zjh_three_plain_items(((PyTupleObject *)hand)->ob_item, Py_SIZE(hand), ids);
    }
    return found;
}

#endif
