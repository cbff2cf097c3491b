"""Finds the texts in the source that the catalogue must translate. Run it to list the gaps."""

import ast
import re
from contextlib import suppress
from pathlib import Path
from unittest import mock

from zjh import cli
from zjh.cli.messages import in_chinese
from zjh.cli.parser import Parser
from zjh_fast.chinese import TEXTS

ROOT = Path(__file__).parents[2]
SOURCES = [
    path
    for folder in ("python", "src")
    for path in sorted((ROOT / folder).rglob("*.py*"))
    if path.suffix in (".py", ".pyx") and path.name != "chinese.py"
]
# The modules whose errors reach a user of compare, odds, replay or play. Their TypeErrors are left
# out, since most are for programmers; test_languages.py tries those that a file can cause.
RAISING = """
    python/zjh/cli/{__init__,charts,compare,odds,options,play,replay,search,solve,typed_cards}.py
    python/zjh/{codecs,documents,saving}.py python/zjh/equity/{question,ranges,terms,weights}.py
    python/zjh/logs/sinks/{games}.py python/zjh/logs/sources/{saved,streams}.py
    python/zjh/table/{cards,checks,forms,game,rule_types,rules,saved}.py
    src/zjh_fast/{codec_entries,ranking}.py src/zjh_fast/{codec,evaluator,hand}.pyx
"""
# These are put together from parts, so test_languages.py provokes each. The last is for programs.
ASSEMBLED = {
    "{} is {}, and also {}",
    "{} is no term of a range, {}; as a hand: {}",
    "{} must pair a card's text, such as 'As', with a whole number",
    "{}{} is not a card in the {} codec{}",
    "{}, and the players {}",
    "{}; --max-size raises it",
    "the codec gives the number {} to both {}",
    "the output{} is also an input; write to another file",
    "these are zjh's card ids, not numbers of the {} codec; make this call without a codec, "
    "or convert the ids with Codec.encode_batch",
}

_RAISES = r"(?!Type|CardType|Value)\w+Error|_?notify"
_LITERAL = r"""[rfb]{0,2}(?:"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*')"""
# Cython has no parser to import, and a pattern finds the strings of both languages.
_TOKEN = re.compile(
    r'#[^\n]*|[rfb]{0,2}"""[\s\S]*?"""|(?P<call>\b\w+\(\s*|yield \(?\s*)?'
    rf'(?P<text>(?:(?![rfb]*"""){_LITERAL}\s*)+)'
)


def strings(path):
    """Yield each string with the call that it opens. An f-string's values become {}."""
    for token in _TOKEN.finditer(path.read_text("utf-8")):
        if token["text"]:
            parts = map(_value, re.findall(_LITERAL, token["text"]))
            yield (token["call"] or "").strip("( \n"), "".join(parts)


def _value(literal):
    prefix, quoted = re.fullmatch("([rfb]*)(.*)", literal).groups()
    if "f" in prefix:
        quoted = re.sub(r"{(?:[^{}]|{[^{}]*})*}", "{}", quoted)
    return quoted[1:-1] if {"r", "b"} & set(prefix) else ast.literal_eval(quoted)


def said():
    calls = ("say", "_say", "phrase")
    return {text for path in SOURCES for call, text in strings(path) if call in calls}


def help_texts():
    parsers = []
    with mock.patch.object(Parser, "print_help", lambda self: parsers.append(self)):
        for arguments in ([], *([command] for command in cli._COMMANDS)):
            with suppress(SystemExit):
                cli.main([*arguments, "--help"])
    return {getattr(*text) for parser in parsers for text in parser.texts()}


def raised():
    """Return an example of each message, with a quoted value in each placeholder."""
    paths = [
        ROOT / f"{folder}{name}{suffix}"
        for folder, names, suffix in re.findall(r"(\S+){(\S+)}(\S+)", RAISING)
        for name in names.split(",")
    ]
    return {
        text.replace("{}", "'?'")
        for path in paths
        for call, text in strings(path)
        if re.fullmatch(_RAISES, call) or (call, path.name) == ("yield", "rules.py")
        if text not in ASSEMBLED
    }


def untranslated(messages):
    """A translation has Chinese in it, and no three words of English in a row."""
    worded = [text for text in messages if re.search(r"[a-z]+\W+[a-z]+", text)]
    has_gap = re.compile(r"^[\0-\x7f]*$|[a-z]+ [a-z]+ [a-z]+").search
    return sorted(text for text in worded if has_gap(in_chinese(text)))


if __name__ == "__main__":
    print(*(f"{text!r}: ''," for text in sorted({*said(), *help_texts()} - {*TEXTS})), sep="\n")
    print(*untranslated(raised()), sep="\n")
