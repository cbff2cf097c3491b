"""`zjh.evaluate`: the rows of `zjh eval`, for a frame or for files."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import ExitStack
from functools import cache
from typing import TYPE_CHECKING, Any, Literal

from zjh.errors import ZjhError, check_errors_option
from zjh.extras import require
from zjh.files.inputs import Inputs
from zjh.files.options import Names, make_options
from zjh.frames.evaluation import FramePlan
from zjh.frames.libraries import library_of
from zjh.frames.results import Arrays
from zjh.frames.typed import Form
from zjh.frames.words import RESULT_COLUMNS, output_names, words_in
from zjh_fast.evaluator import Evaluator
from zjh_fast.scan.results import Results

if TYPE_CHECKING:
    import os

    from zjh.codecs import Codec
    from zjh_fast.ranking import Ranking


def evaluate(
    source: Any,
    *,
    hands: Names | None = None,
    deal_column: Names | None = None,
    seat_column: str | int | None = None,
    codec: Codec | str | os.PathLike[str] | None = None,
    ranking: Ranking | str | None = None,
    errors: Literal["raise", "mark"] = "raise",
    lang: Literal["en", "zh"] = "en",
    gather: bool = True,
    split_lists: bool | Names = True,
    keep_types: bool = True,
    **options: Any,
) -> Any:
    """A row of results for each hand, in the order of the input, and then its other columns.

    A pandas, polars or Arrow frame gives one of the same kind. A path, a folder of Parquet parts,
    an open file or a list of those gives a `pyarrow.Table`. Rows that agree in `deal_column` are
    one deal wherever they lie, and a list with an entry for each seat is split among the seats.
    With `errors="mark"`, a bad deal has nulls, and its cause in an `error` column. The other
    arguments are those of `read_deals`.
    """
    check_errors_option(errors)
    words_in(lang)
    options |= {"hands": hands, "deal_column": deal_column, "seat_column": seat_column}
    options |= {"codec": codec, "ranking": ranking, "gather": gather, "split_lists": split_lists}
    checked = make_options(keep_types=keep_types, **options)
    mark, library = errors == "mark", library_of(source)
    ours = (*RESULT_COLUMNS, "error") if mark else RESULT_COLUMNS
    if library and not keep_types:
        raise ZjhError("keep_types=False is for files; a frame's columns always keep their types")
    if isinstance(source, (list, tuple)) and any(map(library_of, source)):
        raise TypeError("expected one frame, not a list of them; concatenate them first")
    if isinstance(source, Mapping):
        raise TypeError("expected a frame or a path, not a mapping; `pyarrow.table` makes a frame")
    if library is None:
        require("pyarrow", "parquet")
    with ExitStack() as stack:
        inputs = Inputs(source, checked, stack)
        if library:
            plan: FramePlan = inputs.readers[0].plan
            arrays, causes = _evaluated(inputs, plan.forms, mark, plan.expected_hands)
            names, carried = plan.carried_columns(arrays, ours)
        else:
            from zjh.frames.arrow_results import ARROW, carried_columns

            library = ARROW
            forms: dict[str, Form] = {
                name: "origin" if is_typed and keep_types else "text"
                for name, is_typed in inputs.columns.items()
            }
            arrays, causes = _evaluated(inputs, forms, mark)
            names = output_names(list(forms), ours)
            carried = carried_columns(arrays, list(forms), inputs.split, inputs.shelf)
    columns = arrays.result_columns(library, lang, nullable=mark) + carried
    if mark:
        columns.append(arrays.error_column(library, causes))
    return library.frame([*RESULT_COLUMNS, *names, *ours[6:]], columns, source)


def _evaluated(
    inputs: Inputs, forms: Mapping[str, Form], mark: bool, expected_hands: int = 0
) -> tuple[Arrays, dict[int, str]]:
    results = Results(forms.values(), expected_hands)
    causes: dict[int, str] = {}
    evaluator = cache(Evaluator)
    for step in inputs.steps(forms, mark=mark, ahead=True):
        results.add(evaluator(step.heading.ranking), step.rows)
        for bad in step.bad:
            causes[bad.deal] = bad.message
            if not mark:
                inputs.options.notify(bad.message)
    return Arrays(results, in_input_order=True), causes
