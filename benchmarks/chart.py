"""Draws the README's chart of speed ratios."""

from pathlib import Path

from matplotlib.figure import Figure

INK, BAR = "#222222", "#b3261e"
# One for each kind of user, whether or not it is a good one.
HEADLINES = (
    "test_strength_of_list",
    "test_showdown_against_python",
    "test_strength_batch[uint8]",
    "test_showdown_batch",
    "test_showdown_batch_with_jokers",
    "test_plain_lines",
    "test_json_lines[flat]",
    "test_a_polars_frame",
    "test_exact_odds",
    "test_random_play[classic]",
)


def draw(races: list[tuple[str, str, str, float]], path: Path) -> None:
    """A dot for each headline (test, work, baseline, ratio). Bars would mislead on a log axis."""
    by_test = {test.partition("::")[2]: rest for test, *rest in races}
    rows = [by_test[test] for test in HEADLINES if test in by_test]
    figure = Figure(figsize=(9, 1 + 0.42 * len(rows)), layout="constrained")
    axes = figure.subplots()
    labels = [f"{work}\nagainst {baseline}".replace("`", "") for work, baseline, _ in rows]
    ratios = [ratio for _, _, ratio in rows]
    axes.hlines(labels, 1, ratios, color=BAR, linewidth=1)
    axes.plot(ratios, labels, "o", color=BAR)
    for label, ratio in zip(labels, ratios, strict=True):
        text = f"{ratio:,.0f}×" if ratio >= 10 else f"{ratio:.1f}×"
        axes.annotate(text, (ratio, label), (8, 0), textcoords="offset points", va="center")
    axes.set(
        xscale="log",
        xlim=(min(1, *ratios) / 1.1, 2 * max(ratios)),
        xlabel="times as fast, in the same run",
    )
    axes.xaxis.set_major_formatter("{x:g}×")
    axes.tick_params(axis="y", labelsize=9, length=0, colors=INK)
    axes.invert_yaxis()
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(path, dpi=110, metadata={"Software": None})
