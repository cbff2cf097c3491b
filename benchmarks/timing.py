"""For work that keeps its own clock."""


class Seconds(float):
    """Returned by one side of a race, this replaces the time that the call took."""
