"""The count that a database's client prints under its results."""

import re

_ROW_COUNT = re.compile(
    r"\(\d+ (rows?( affected)?|row\(s\) affected|行(记录|受影响)?)\)"  # PostgreSQL, SQL Server
    r"|\d+ rows? in set(, \d+ warnings?)? \([\w. ]+\)"  # MySQL
    r"|\d+ rows? selected\.|已选择 ?\d+ ?行。"  # Oracle
)


def is_row_count(line: str) -> bool:
    return _ROW_COUNT.fullmatch(line.strip().rstrip(", ")) is not None
