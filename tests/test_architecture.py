"""docs/architecture.md lists every part of both packages, and no part imports one above it."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGE = (ROOT / "docs" / "architecture.md").read_text("utf-8")
SOURCES = (".py", ".pyx", ".pxd", ".h")
packages = pytest.mark.parametrize("package", ["python/zjh", "src/zjh_fast"])


def depth_by_part(package):
    section = PAGE.partition(f"## `{package}/`")[2].partition("\n## ")[0]
    rows = re.findall(r"^\| (`.*?) \|", section, re.M)
    return {part: depth for depth, row in enumerate(rows) for part in re.findall(r"\w+", row)}


def sources(package):
    for path in (ROOT / package).rglob("*"):
        part = path.relative_to(ROOT / package).parts[0].partition(".")[0]
        if path.suffix in SOURCES and not part.startswith("_"):
            yield part, path


@packages
def test_the_page_matches_the_folders(package):
    assert set(depth_by_part(package)) == {part for part, _ in sources(package)}


@packages
def test_imports_run_one_way(package):
    depths = depth_by_part(package)
    pattern = rf"^\s*(?:from|c?import) {Path(package).name}\.(\w+)"
    upward = [
        f"{path.name} imports {imported}"
        for part, path in sources(package)
        for imported in re.findall(pattern, path.read_text("utf-8"), re.M)
        if depths[imported] < depths[part]
    ]
    assert upward == []


def test_the_core_knows_neither_the_python_layer_nor_a_flag():
    for part, path in sources("src/zjh_fast"):
        if part == "chinese":  # The catalogue translates the command line's texts too.
            continue
        found = re.findall(r"(?:from|import) zjh\b|[ \"(]--[a-z]{3,}", path.read_text("utf-8"))
        assert found == [], path
