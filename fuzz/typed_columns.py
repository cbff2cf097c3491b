"""Typed columns, and the joining of their rows into deals.

The first byte of an input chooses the options, and the rest is JSON Lines. The same records must
give the same hands from JSON, from Python's objects, from Arrow and from Parquet, and each winner
must be the evaluator's. Gathered rows must give what they give when they are sorted and streamed.
"""

import io
import itertools
import json
from collections import Counter

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

import zjh

OPTIONS = [
    {"hands": "a,b"},
    {"hands": "a", "deal_column": "id"},
    {"hands": "a", "deal_column": "id", "gather": False},
    {"hands": "a", "deal_column": "id", "seat_column": "b"},
    {"hands": "a", "codec": "wanghu", "ranking": zjh.Ranking(jokers=2, lowest_rank="5")},
    {"hands": "a", "ranking": zjh.Ranking(jokers=1)},
]
CARDS = '[{"suit":"♠","rank":9},{"suit":"hearts","rank":"Q"},{"suit":"D","rank":14}]'
SEEDS = [
    bytes([choice]) + text.encode()
    for choice, text in [
        (0, '{"id":1,"a":"As Kh Qd","b":[["2c","3d","5h"],null,["9s","9h","9d"]]}\n'),
        (0, f'{{"id":[1.5,2],"a":{CARDS},"b":null}}\n'),
        (1, '{"id":1,"a":"As Kh Qd"}\n{"id":2,"a":"黑桃456"}\n{"id":1,"a":"2c 3d 5h"}\n'),
        (2, '{"id":"x","a":["As Kh Qd"]}\n{"id":"x","a":[]}\n{"id":null,"a":["2c 3d 5h"]}\n'),
        (3, '{"id":1,"a":"As Kh Qd","b":4}\n{"id":1,"a":"2c 3d 5h","b":0}\n'),
        (4, '{"a":[[49,45,12],[78,79,5]],"b":[{"uid":1},{"uid":2}]}\n'),
        (1, '{"id":1,"a":{"ann":"As Kh Qd"}}\n{"id":1,"a":{"bo":"2c 3d 5h"}}\n'),
        (5, '{"a":["BJ","As","Ah"],"b":{"x":[true,"\\n"]}}\n'),
    ]
]
WORDS = [
    *["null", "[]", "[[", "]]", '"As"', '"2c 3d 5h",', '"suit":', '"rank":', '{"id":1,"a":', "}\n"],
    '{"id":2,"a":"9s 9h 9d","b":1}\n',
]


def records_in(data):
    """Only those with values that every source holds as they are."""
    for line in data.splitlines():
        try:
            record = json.loads(line, parse_constant=int)
            json.dumps(record, ensure_ascii=False, allow_nan=False).encode()
        except (ValueError, RecursionError):
            continue
        if isinstance(record, dict):
            yield {name: record.get(name) for name in ("id", "a", "b")}


def hands_of(source, options):
    """Each row's deal, seat, hand and result; None if the source is refused whole."""
    try:
        rows = zjh.evaluate(source, errors="mark", split_lists=False, notify=len, **options)
    except zjh.ZjhError:
        return None
    rows = rows.to_dict("list") if isinstance(rows, pd.DataFrame) else rows.to_pydict()
    columns = (rows[name] for name in ("deal", "seat", "hand", "result"))
    return [tuple(None if pd.isna(v) else v for v in row) for row in zip(*columns, strict=True)]


def check_winners(rows, ranking):
    evaluator = zjh.Evaluator(ranking)
    sound = sorted(row for row in rows if row[2] is not None)
    for _, deal in itertools.groupby(sound, lambda row: row[0]):
        _, seats, hands, results = zip(*deal, strict=True)
        assert len(set(seats)) == len(seats)
        winners = [at for at, result in enumerate(results) if result != "lose"]
        assert winners == list(evaluator.showdown(hands))


def check_gathering(records, gathered, options):
    """Deals are numbered as they begin, so a sort by that leaves their numbers as they are."""
    ids = [record["id"] for record in records]
    if all(type(key) is int for key in ids):
        adjacent = sorted(records, key=lambda record: ids.index(record["id"]))
        streamed = hands_of(pd.DataFrame(adjacent, dtype=object), options | {"gather": False})
        assert streamed is None or Counter(streamed) == Counter(gathered)


def check(data):
    options = OPTIONS[(data or b"\0")[0] % len(OPTIONS)]
    hands_of(io.BytesIO(data[1:]), options)
    records = list(records_in(data[1:]))
    text = "".join(json.dumps(record) + "\n" for record in records)
    found = hands_of(pd.DataFrame(records, dtype=object), options)
    if found is None:
        return
    check_winners(found, options.get("ranking", "classic"))
    if "deal_column" in options and "gather" not in options:
        check_gathering(records, found, options)
    zjh.parse_hands([record["a"] for record in records], errors="mark")
    if text.count("{") == len(records) + text.count('{"suit"') and "[[[" not in text:
        assert hands_of(io.StringIO(text), options) in (found, None)
    try:
        table = pa.Table.from_pylist(records)
        pq.write_table(table, file := io.BytesIO())
    except (pa.ArrowException, OverflowError):
        return
    in_arrow = hands_of(pa.concat_tables([table, table])[len(table) :], options)
    assert hands_of(io.BytesIO(file.getvalue()), options) == in_arrow
    if json.dumps(table.to_pylist()) == json.dumps(records):
        assert in_arrow in (found, None)
