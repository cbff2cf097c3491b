"""Logs of hands, read along one road: source, batches, layout, row kernel, sink.

The core's modules, in `zjh_fast.logs`, are in brackets.

- A source, in `sources/` (parser, delimited, json), gives batches of values. A line of plain text
  is a row with one column.
- A batch (batch, fields) holds some rows as columns, and gives each nested field a column.
- The layout, in `layout/`, decides once which columns are seats, ids or carried.
- The row kernel, in `reader` and `faults` (rows, seats, strays, notation), reads each row's hands,
  and refuses a row that has a hand anywhere else.
- The grouper, in `pipeline` (grouper, hands), joins rows into deals and judges them.
- A sink, in `sinks/` (render, arrays), writes text, Parquet, frames or chunks.

A hand names the batch and the row that it came from, so carried values are not copied on the way.
Only a log that is gathered copies them, once, so that the rest of each batch can be freed.
`libraries/` holds what differs between pandas, polars and Arrow.
"""
