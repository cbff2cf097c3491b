"""Every setting on the page that maps a room's menu to options can be pasted into a file."""

import dataclasses
import re

import pytest
from table_helpers import HERE

import zjh
from zjh.documents import read_settings

DOCS = HERE.parent.parent / "docs"
MENU = (DOCS / "menu.zh.md").read_text("utf-8")
SETTING = r"`([\w.]+ = [^`]+)`"
SETTINGS = re.findall(SETTING, MENU)
# Settings in one cell go together.
CELLS = [re.findall(SETTING, cell) for cell in MENU.split("|") if re.search(SETTING, cell)]
FILES = re.findall(r"```toml\n(.*?)```", MENU + (DOCS / "betting.md").read_text("utf-8"), re.S)


@pytest.mark.parametrize(
    "text", [*("\n".join(['preset = "yimu"', *cell]) for cell in CELLS), *FILES]
)
def test_it_loads(text, tmp_path):
    path = tmp_path / "room.toml"
    path.write_text(text, "utf-8")
    assert zjh.Game(zjh.Rules.from_dict(read_settings(str(path))), [1000, 1000]).actor is not None


def test_no_option_is_left_off():
    options = {field.name for field in dataclasses.fields(zjh.Rules)} - {"ranking"}
    options |= {f"ranking.{field.name}" for field in dataclasses.fields(zjh.Ranking)}
    assert {setting.split(" = ")[0] for setting in SETTINGS} == options
