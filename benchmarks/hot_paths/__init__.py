"""The work whose speed we guard, for `pytest benchmarks` and for `make bench-check`.

A path also runs on the builds of other commits. So it uses only public names, and looks a new one
up only when it is prepared. It should be short, since a short run is seldom interrupted.
"""

from hot_paths import batches, calls, logs, odds, table
from hot_paths.registry import HOT_PATHS

__all__ = ["HOT_PATHS", "batches", "calls", "logs", "odds", "table"]
