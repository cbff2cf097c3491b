"""Runs inputs through the evaluator to a writer: the work of `zjh eval`."""

from __future__ import annotations

import os
from collections.abc import Callable, Generator, Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import lru_cache, partial
from typing import NamedTuple

from zjh.files.options import Options
from zjh.files.reader import BadDeal, DealReader
from zjh.files.streams import Source
from zjh.files.writers import output_names
from zjh_fast.category import Category
from zjh_fast.evaluator import Evaluator
from zjh_fast.hand import format_card
from zjh_fast.scan.handrows import HandRows
from zjh_fast.scan.render import Renderer
from zjh_fast.threads import read_ahead

_RESULTS = {"en": ("win", "tie", "lose"), "zh": ("胜", "平", "负")}


class Step(NamedTuple):
    """A batch of hands, ready to be rendered, and how far the reading has come."""

    render: Callable[[HandRows], memoryview]
    rows: HandRows
    bad: list[BadDeal]
    bytes_read: int


class Evaluation:
    """Several inputs as one table: deals count on, and every input's columns have a place."""

    def __init__(self, sources: Sequence[Source], options: Options, stack: ExitStack) -> None:
        self._options = options
        self._inputs: list[DealReader | Source] = []
        carried: dict[str, None] = {}
        for source in sources:
            # Files are opened again in their turn, since there may be thousands. A pipe can't be.
            if self._inputs and _is_file(source):
                with DealReader(source, replace(options, notify=lambda _: None)) as reader:
                    self._inputs.append(source)
            else:
                reader = stack.enter_context(DealReader(source, options))
                self._inputs.append(reader)
            carried.update(dict.fromkeys(reader.columns))
        self._has_only_files = all(map(_is_file, sources))
        self._carried = list(carried)
        self.names = output_names(self._carried)

    def steps(self, evaluator: Evaluator, lang: str, json: bool) -> Generator[Step, None, None]:
        """Each batch is read while the one before it is written, unless reading could hang."""
        steps = self._steps(evaluator, lang, json)
        return read_ahead(steps) if self._has_only_files else steps

    def _steps(self, evaluator: Evaluator, lang: str, json: bool) -> Generator[Step, None, None]:
        deals = bytes_before = 0
        renderer = lru_cache(1)(partial(self._renderer, evaluator, lang, json))
        while self._inputs:
            item = self._inputs.pop(0)
            with (
                item if isinstance(item, DealReader) else DealReader(item, self._options) as reader
            ):
                render = renderer(reader.columns).render
                for rows, bad in reader.batches(deals):
                    yield Step(render, rows, bad, bytes_before + reader.bytes_read)
                deals = reader.last_deal
                bytes_before += reader.bytes_read

    def _renderer(
        self, evaluator: Evaluator, lang: str, json: bool, columns: tuple[str, ...]
    ) -> Renderer:
        places = {name: place for place, name in enumerate(columns)}
        chinese = lang == "zh"
        return Renderer(
            evaluator,
            [format_card(card, "chinese" if chinese else "ascii") for card in range(52)],
            [category.chinese if chinese else category.name.lower() for category in Category],
            _RESULTS[lang],
            [
                (new, places.get(old, -1))
                for new, old in zip(self.names, self._carried, strict=True)
            ],
            json,
        )


def _is_file(source: Source) -> bool:
    return isinstance(source, (str, os.PathLike)) and os.path.isfile(source)
