"""The compiled steps of reading a log: parsers, the row kernel, the grouper and the sinks."""
