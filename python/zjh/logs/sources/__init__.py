"""Each format of log, as batches of columns."""
