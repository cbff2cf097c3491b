"""The audit, which asks whether a log was dealt, judged and played fairly."""
