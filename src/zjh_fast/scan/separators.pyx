"""What divides the cards and the hands of a line."""


cdef void define_separators():
    for characters, gap in (
        (b"[]()", BRACKET), (b"/", SLASH), (b"\t", TAB), (b"vV", VERSUS),
        (b",", COMMA), (b";", SEMICOLON), (b"|", PIPE),
        (b"\xef", COMMA),  # or another full-width mark
    ):
        for byte in characters:
            SEPARATORS[byte] = gap


define_separators()
