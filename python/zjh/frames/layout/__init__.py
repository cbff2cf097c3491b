"""Which columns of a frame or a file hold hands."""
