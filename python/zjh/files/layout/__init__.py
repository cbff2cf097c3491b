"""Where a file's deals begin, and which of its columns hold hands."""
