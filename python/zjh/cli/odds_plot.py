"""Every hand's share of the pot, as a chart. It is in English, for want of a Chinese font."""

from collections.abc import Mapping, Sequence
from textwrap import wrap
from typing import IO, Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter
from numpy.typing import NDArray

from zjh.equity.batch import odds_batch
from zjh.equity.ranges import Range
from zjh_fast.category import Category
from zjh_fast.evaluator import Evaluator
from zjh_fast.hand import Hand, card_name

_MOST_COUNTED = 2  # unknown hands; against more, every hand would take minutes
_SAMPLES = 10_000
_SAMPLED_HANDS = 600
_LINE_WIDTH, _LONGEST_RANGE = 110, 40
_STRONGEST = 90  # the percentile from which the second panel starts


def save_chart(
    hand: Hand | Range,
    shares: Mapping[int, float],
    setting: Mapping[str, Any],
    against: Sequence[str],
    file: IO[bytes],
    image_format: str,
) -> None:
    """`shares` are the hand's own, by the number of opponents.

    `setting` is passed to the odds, and `against` has the texts of its ranges.
    """
    evaluator = Evaluator(setting["ranking"])
    deck = odds_batch(ranking=evaluator.ranking).hands
    ranked = np.sort(evaluator.strength_batch(deck))
    gone = [*setting["dead"], *(card for known in setting["known"] for card in known)]
    live = deck[~np.isin(deck, gone).any(axis=1)]
    live = live[np.argsort(evaluator.strength_batch(live), kind="stable")]

    def percentiles(hands: NDArray[np.uint8]) -> NDArray[np.float64]:
        return 100 * np.searchsorted(ranked, evaluator.strength_batch(hands)) / len(ranked)

    figure = Figure(figsize=(12, 5.5), layout="constrained")
    panels = figure.subplots(1, 2, sharey=True, width_ratios=[3, 2])
    is_sampled = False
    for opponents, share in shares.items():
        hands, options = live, {**setting}
        options["samples"] = None
        if opponents - len(setting["known"]) > _MOST_COUNTED:
            hands, is_sampled = _spread_out(live), True
            options.update(samples=_SAMPLES, seed=setting["seed"] or 0)
        figures = odds_batch(hands, opponents, **options).share
        name = hand if isinstance(hand, Hand) else "the range"
        label = f"{opponents} opponent{'s' * (opponents > 1)}: {name} has {share:.1%}"
        for axes in panels:
            axes.scatter(percentiles(hands), figures, 5, lw=0, label=label, rasterized=True)
            if isinstance(hand, Range):
                axes.axhline(share, color="black", linewidth=0.8, linestyle=":")
                continue
            own = percentiles(np.array([hand.cards], np.uint8))
            axes.scatter(own, share, 60, facecolor="none", edgecolor="black", zorder=3)

    for axes, start in zip(panels, (0, _STRONGEST), strict=True):
        _frame(axes, start, percentiles(live), evaluator.category_batch(live))
    panels[0].set_ylabel("share of the pot")
    panels[0].legend(markerscale=3, loc="upper left", bbox_to_anchor=(0, 0.93))
    title = "Every hand's share of the pot; on the right, the strongest tenth"
    figure.suptitle("\n".join([title, *wrap(_conditions(setting, against), _LINE_WIDTH)]))
    if is_sampled:
        note = f"Against more than {_MOST_COUNTED} unknown hands, the points are a spread of hands"
        figure.supxlabel(f"{note}, with {_SAMPLES:,} deals each.", fontsize=9, color="dimgrey")
    figure.savefig(file, format=image_format, dpi=130)


def _conditions(setting: Mapping[str, Any], against: Sequence[str]) -> str:
    """What the shares depend on. A range whose text can't be drawn goes by its size."""
    ranges = [
        text
        if text.isascii() and len(text) <= _LONGEST_RANGE
        else f"a range of {len(held):,} hands"
        for text, held in zip(against, setting["against"], strict=True)
    ]
    parts = {
        "Against": " | ".join(ranges),
        "Known": " | ".join(map(str, setting["known"])),
        "Dead": " ".join(map(card_name, setting["dead"])),
    }
    return "   ".join(f"{name}: {text}" for name, text in parts.items() if text)


def _spread_out(hands: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """Some of the sorted hands, closer together among the strong, where shares rise steeply."""
    places = (1 - np.linspace(1, 0, _SAMPLED_HANDS) ** 2) * (len(hands) - 1)
    return hands.take(np.unique(places.astype(int)), axis=0)


def _frame(
    axes: Axes, start: float, percentiles: NDArray[np.float64], categories: NDArray[np.uint8]
) -> None:
    width = 100 - start
    for category in map(Category, np.unique(categories).tolist()):
        band = percentiles[categories == category]
        if band.max() > start and (left := max(band.min(), start)) < 100 - width / 100:
            axes.axvline(left, color="lightgrey", linewidth=0.8, zorder=0)
            is_narrow = band.max() - left < width / 8
            if start or not is_narrow:
                place, angle = (0.02 + category % 2 / 4, 90) if is_narrow else (1.02, 0)
                axes.text(left + width / 200, place, category.english, rotation=angle, color="grey")
    axes.set(xlim=(start, 100 + width / 100), ylim=(-0.02, 1.07), xlabel="percentile of the hand")
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.spines[["top", "right"]].set_visible(False)
