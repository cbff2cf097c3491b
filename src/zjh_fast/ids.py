"""Card ids that zjh made, marked by their type, so that no codec reads them as its numbers."""


class MadeIds:
    """The mark. `zjh_fast.id_arrays` has the array that bears it."""

    __slots__ = ()


class CardIds(MadeIds, tuple[int, ...]):
    """A tuple of card ids."""

    __slots__ = ()
