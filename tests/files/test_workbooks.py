"""What a workbook's cells can hide, and what a small workbook can cost."""

import io
import sys
import zipfile

import pytest
from files_helpers import SAMPLES, assert_refused, evaluate

WORKBOOKS = SAMPLES / "workbooks"
MAIN = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
NEWER_ERRORS = pytest.mark.skipif(
    sys.version_info < (3, 11), reason="python-calamine reads them from 0.11, which needs 3.11"
)


def text(value):
    return f'<c t="inlineStr"><is><t>{value}</t></is></c>'


def workbook(*rows, shared=None):
    """A sheet of `rows`, each the XML of its cells, under the header id, north, south."""
    rows = [text("id") + text("north") + text("south"), *rows]
    data = "".join(f"<row>{row}</row>" for row in rows)
    with zipfile.ZipFile(WORKBOOKS / "long-id.xlsx") as model:
        parts = {name: model.read(name) for name in model.namelist()}
    parts["xl/worksheets/sheet1.xml"] = (
        f'<worksheet xmlns="{MAIN}"><sheetData>{data}</sheetData></worksheet>'
    )
    if shared:
        parts["xl/sharedStrings.xml"] = f'<sst xmlns="{MAIN}"><si><t>{shared}</t></si></sst>'
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return file.getvalue()


ONE_HAND = text("g") + text("As Kh Qd")
TWO_HANDS = ONE_HAND + text("2c 3d 5h")


@pytest.mark.parametrize(
    ("name", "shown"),
    [("formula-without-value", "'=Sheet2!A1'"), ("error-without-position", "'#REF!'")],
)
def test_a_cell_with_no_value_spoils_its_deal(name, shown):
    run = evaluate("", WORKBOOKS / f"{name}.xlsx")
    assert_refused(run, "row 3: column 'south': ", shown)
    assert run.places == [(1, 0), (1, 1), (1, 2)]


@pytest.mark.parametrize(
    ("cell", "shown"),
    [
        pytest.param('<c t="e"><f>A1:A9</f><v>#SPILL!</v></c>', "#SPILL!", marks=NEWER_ERRORS),
        ("<c t='e'>\n <v>#N/A</v>\n</c>", "#N/A"),
        ('<c><f t="shared" si="0"/><v/></c>', "="),
        ("<c><f>A1&amp;B1</f></c>", "=A1&B1"),
    ],
)
def test_errors_and_formulas_however_they_are_written(cell, shown):
    assert_refused(evaluate(workbook(TWO_HANDS, ONE_HAND + cell)), "row 3: ", f"'{shown}'")


def test_a_last_row_of_nothing_but_formulas_is_not_lost():
    assert_refused(evaluate(workbook(TWO_HANDS, "<c><f>Z1</f></c>" * 3)), "row 3: ")


def test_calculated_formulas_give_their_values():
    formula = '<c t="str"><f>Z1</f><v>{}</v></c>'.format
    run = evaluate(workbook(ONE_HAND + formula("2c 3d 5h"), ONE_HAND + formula("")))
    assert (run.status, run.places) == (0, [(1, 0), (1, 1), (2, 0)])


def test_long_ids_keep_their_digits():
    assert evaluate("", WORKBOOKS / "long-id.xlsx").column("id")[0] == "2024010112345670000"
    run = evaluate(workbook("<c><v>2024010112345678901</v></c>" + text("As Kh Qd")))
    assert run.column("id") == ["2024010112345678901"]


def test_a_stray_far_cell_is_refused_before_the_sheet_is_loaded():
    run = evaluate("", WORKBOOKS / "far-corner.xlsx")
    assert_refused(run, "1,000,000 rows and 50 columns", "clear any stray cells")


def test_a_shared_text_counts_once_for_each_cell():
    row = '<c t="s"><v>0</v></c>' + text("As Kh Qd")
    assert evaluate(workbook(row, shared="x" * 32_000)).column("id") == ["x" * 32_000]
    assert_refused(evaluate(workbook(*[row] * 9000, shared="x" * 32_000)), "limit of 256 MiB")


@pytest.mark.parametrize("cell", ["<c>", '<c t="s"><v>9</v></c>', '<c r="3A"><v>1</v></c>'])
def test_damaged_xml_is_named_as_such(cell):
    assert_refused(evaluate(workbook(ONE_HAND + cell)), "damaged")
