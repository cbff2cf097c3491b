"""Draws the README's chart of speed ratios."""

from pathlib import Path

from matplotlib.figure import Figure

INK, BAR = "#222222", "#b3261e"


def draw(rows: list[tuple[str, str, float]], path: Path) -> None:
    """One dot for each (work, baseline, ratio). Bars would mislead on a logarithmic axis."""
    figure = Figure(figsize=(9, 1 + 0.42 * len(rows)), layout="constrained")
    axes = figure.subplots()
    labels = [f"{work}\nagainst {baseline}".replace("`", "") for work, baseline, _ in rows]
    ratios = [ratio for _, _, ratio in rows]
    axes.hlines(labels, 1, ratios, color=BAR, linewidth=1)
    axes.plot(ratios, labels, "o", color=BAR)
    for label, ratio in zip(labels, ratios, strict=True):
        text = f"{ratio:,.0f}×" if ratio >= 10 else f"{ratio:.1f}×"
        axes.annotate(text, (ratio, label), (8, 0), textcoords="offset points", va="center")
    axes.set(xscale="log", xlim=(1, 2 * max(ratios)), xlabel="times as fast, in the same run")
    axes.xaxis.set_major_formatter("{x:g}×")
    axes.tick_params(axis="y", labelsize=9, length=0, colors=INK)
    axes.invert_yaxis()
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(path, dpi=110, metadata={"Software": None})
