"""Files of deals: what a file is, reading it in chunks, and writing the results."""
