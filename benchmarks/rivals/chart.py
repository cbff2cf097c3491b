"""Draws the README's chart of speed ratios."""

from pathlib import Path

from matplotlib.figure import Figure

from rivals.tables import Race, times

INK, BAR = "#222222", "#b3261e"


def draw(races: list[Race], path: Path) -> None:
    """A dot for each race. Bars would mislead on a log axis."""
    rows = [(race["work"], race["baseline"], race["ratio"]) for race in races]
    figure = Figure(figsize=(9, 1 + 0.42 * len(rows)), layout="constrained")
    axes = figure.subplots()
    labels = [f"{work}\nagainst {baseline}".replace("`", "") for work, baseline, _ in rows]
    ratios = [ratio for _, _, ratio in rows]
    axes.hlines(labels, 1, ratios, color=BAR, linewidth=1)
    axes.plot(ratios, labels, "o", color=BAR)
    for label, ratio in zip(labels, ratios, strict=True):
        offset, side = (8, "left") if ratio >= 1 else (-8, "right")
        placing = {"textcoords": "offset points", "ha": side, "va": "center"}
        axes.annotate(times(ratio), (ratio, label), (offset, 0), **placing)
    axes.set(
        xscale="log",
        xlim=(min(1, *ratios) / 2, 2 * max(ratios)),
        xlabel="times as fast, in the same run",
    )
    axes.xaxis.set_major_formatter("{x:g}×")
    axes.tick_params(axis="y", labelsize=9, length=0, colors=INK)
    axes.invert_yaxis()
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(path, dpi=110, metadata={"Software": None})
