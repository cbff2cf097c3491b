"""The catalogue has every text that needs it, and no other."""

import re
import string

import pytest
import source_texts

from zjh.cli.messages import in_chinese
from zjh_fast.chinese import FOREIGN_MESSAGES, MESSAGES, TEXTS


def placeholders(text):
    return sorted(
        (name, spec) for _, name, spec, _ in string.Formatter().parse(text) if spec is not None
    )


@pytest.fixture(scope="module")
def wanted():
    return source_texts.said() | source_texts.help_texts()


def test_every_text_has_a_translation(wanted):
    assert sorted(wanted - TEXTS.keys()) == []


def test_no_text_is_unused(wanted):
    assert sorted(TEXTS.keys() - wanted) == []


def test_every_error_has_a_translation():
    raised = source_texts.raised()
    assert len(raised) > 100
    assert source_texts.untranslated(raised) == []


def test_no_form_of_an_error_is_unused():
    """Between its placeholders, a form is made of at most three pieces of the source."""
    source = "".join(path.read_text("utf-8") for path in source_texts.SOURCES)
    source += "\n".join(
        text for path in source_texts.SOURCES for _, text in source_texts.strings(path)
    )

    def is_in_source(words, pieces):
        if " ".join(words) in source:
            return True
        cuts = range(1, len(words)) if pieces > 1 else ()
        return any(
            " ".join(words[:at]) in source and is_in_source(words[at:], pieces - 1) for at in cuts
        )

    def is_used(form):
        return all(
            is_in_source(part.strip(":;, ").split(), 3) for part in re.split(r"{\w+}|;", form)
        )

    assert [form for form in MESSAGES if not is_used(form)] == []
    assert not is_used("{card} is not one that the table will ever deal")


def test_a_translation_has_the_placeholders_of_its_english():
    def marks(text):
        return placeholders(text), re.findall(r"%\(\w+\)s|%%", text)

    catalogue = [*TEXTS.items(), *MESSAGES.items(), *FOREIGN_MESSAGES.items()]
    assert [english for english, chinese in catalogue if marks(english) != marks(chinese)] == []


def test_no_form_hides_another():
    for english, chinese in (MESSAGES | FOREIGN_MESSAGES).items():
        values = {name: f"'{name}'" for name, _ in placeholders(english)}
        assert in_chinese(english.format_map(values)) == chinese.format_map(values)


@pytest.mark.parametrize(
    "message",
    ["a fault in the stars", "this or that", "x" * 100_000 + " is not one card"],
    ids=range(3),
)
def test_an_unknown_message_stays_whole(message):
    assert in_chinese(message) == message


def test_a_value_is_never_translated():
    assert in_chinese("'it is closed' is not one card") == "'it is closed' 不是一张牌"
