"""The program of a worker: it reads a command on each line, and answers each with a line."""

import gc
import os
import sys
import traceback

from hot_paths import HOT_PATHS
from hot_paths.registry import Run


def in_child(run: Run) -> None:
    """Cachegrind writes a count as each process ends, and a child starts with its parent's."""
    if child := os.fork():
        if os.waitpid(child, 0)[1]:
            raise RuntimeError("it failed as it was counted")
        return
    try:
        run()
        os._exit(0)
    finally:
        os._exit(1)


def main() -> None:
    answers = os.fdopen(os.dup(1), "w", buffering=1)
    os.dup2(2, 1)  # whatever a path prints is no answer
    for line in sys.stdin:
        command, _, name = line.strip().partition(" ")
        try:
            if command == "prepare":
                path = HOT_PATHS[name]
                run = path.prepare(path.items)
                if (done := run()) != path.items:  # this also warms it up
                    raise RuntimeError(f"it did {done} items, not {path.items}")
                # From here on, the collector's work depends on this path alone.
                gc.collect()
                gc.freeze()
            elif command == "count":
                in_child(lambda: 0)
                in_child(run)
            else:
                run()
        except Exception:
            print(ascii(traceback.format_exc()), file=answers)
        else:
            print("done", file=answers)


if __name__ == "__main__":
    main()
