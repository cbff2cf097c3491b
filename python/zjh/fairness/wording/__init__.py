"""A report for people: its sentences in both languages, its text and its chart."""
