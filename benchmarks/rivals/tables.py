"""The results of the races as Markdown."""

import platform
from collections.abc import Iterable, Sequence
from importlib.metadata import version
from typing import Any

from cpuinfo import get_cpu_info

import zjh

Race = dict[str, Any]

LIBRARIES = ("Cython", "NumPy", "polars", "pyarrow", "pkrbot", "rlcard")


def duration(seconds: float) -> str:
    units = ((1, "s"), (1e-3, "ms"), (1e-6, "µs"))
    size, unit = next((unit for unit in units if seconds >= unit[0]), (1e-9, "ns"))
    return f"{seconds / size:.3g} {unit}"


def times(ratio: float) -> str:
    return f"{ratio:,.0f}×" if ratio >= 10 else f"{ratio:.1f}×" if ratio >= 2 else f"{ratio:.2f}×"


def machine() -> str:
    cpu = get_cpu_info()
    libraries = ", ".join(f"{name} {version(name)}" for name in LIBRARIES)
    return (
        f"Measured on {cpu['brand_raw']} with {cpu['count']} cores, "
        f"on the `{zjh.kernel()}` kernel, under {platform.system()} "
        f"and CPython {platform.python_version()},\nwith {libraries}."
    )


def against_rivals(races: list[Race]) -> str:
    heads = ("Work", "zjh", "Fastest baseline", "Its time", "Times as fast")
    rows = [
        (
            race["work"],
            duration(race["seconds"]),
            race["baseline"],
            duration(race["baseline_seconds"]),
            times(race["ratio"]),
        )
        for race in races
    ]
    return _table(heads, "|---|--:|---|--:|--:|", rows)


def of_kernels(races: list[Race]) -> str:
    heads = (
        "Kernel",
        "Call",
        "For each row",
        "Speed against NumPy",
        "The same with jokers",
        "Time in `wanghu` numbers against ids",
        "Time against a copy",
    )
    rows = [
        (
            f"`{race['kernel']}`",
            race["call"],
            duration(race["seconds"]),
            *(times(race[ratio]) for ratio in ("numpy", "jokers", "wanghu", "copy")),
        )
        for race in races
    ]
    return _table(heads, "|---|---|--:|--:|--:|--:|--:|", rows)


def filled_in(page: str, parts: dict[str, str]) -> str:
    """The page, with each part in place of what stood between its two marks."""
    for name, text in parts.items():
        start, end = f"<!-- make bench: {name} -->", "<!-- end -->"
        before, found, rest = page.partition(start)
        if not found or end not in rest:
            raise ValueError(f"the page has no {start} followed by {end}")
        page = f"{before}{start}\n\n{text}\n\n{rest[rest.index(end) :]}"
    return page


def _table(heads: Sequence[str], rule: str, rows: Iterable[Sequence[str]]) -> str:
    head, *body = (f"| {' | '.join(cells)} |" for cells in (heads, *rows))
    return "\n".join((head, rule, *body))
