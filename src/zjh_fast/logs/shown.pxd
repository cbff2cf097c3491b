from zjh_fast.columns.cardobjects cimport CardObjects
from zjh_fast.columns.values cimport Value
from zjh_fast.logs.buffer cimport Buffer
from zjh_fast.logs.notation cimport Notation


# A text as it is, nothing for a null, and anything else as JSON writes it.
cdef int show(Buffer* out, const Value* value) except -1 nogil
# JSON has no word for NaN or infinity, so they are null if `strict`.
cdef int show_json(Buffer* out, const Value* value, bint strict) except -1 nogil
# As `show`, but cards that are objects or bytes are spelt as the notation reads them.
cdef int show_cards(
    Buffer* out, const Value* value, Notation notation, CardObjects objects
) except -1 nogil
