"""Text files in, rows of hands out, and results back to text."""
