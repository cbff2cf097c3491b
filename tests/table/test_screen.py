"""The terminal's menu and moves for the options of rooms."""

import io

import pytest
from table_helpers import new_game

import zjh
from zjh.cli import main
from zjh.cli.screen import Screen


@pytest.mark.parametrize(
    ("lang", "typed", "menu", "refused"),
    [
        ("en", "s", ["r 50 raise the stake to 50 for 50", "s    shove for 990"], "are 10, 20, 50"),
        ("zh", "全压", ["r 50 加注到 50，付 50", "s    全压，付 990"], "档位是 10, 20, 50"),
    ],
)
def test_a_ladder_and_a_shove(monkeypatch, capsys, lang, typed, menu, refused):
    monkeypatch.setattr("sys.stdin", io.StringIO(f"r 30\n{typed}\n"))
    game = new_game("yimu", stakes=(1, 2, 5), shove_from_round=1)
    screen = Screen(lang, 0, game.rules.ranking)
    screen.show_turn(game.view(0))
    with pytest.raises(zjh.IllegalActionError) as caught:
        game.apply(0, screen.ask_move(game.view(0)))
    screen.refuse(caught.value)
    game.apply(0, screen.ask_move(game.view(0)))
    text = capsys.readouterr().out
    assert [line for line in (*menu, refused) if line not in text] == []
    assert game.view(0).shove_price == 990


@pytest.mark.parametrize(("typed", "shows"), [("w", True), ("亮牌", True), ("", False)])
def test_being_asked_to_show(monkeypatch, typed, shows):
    monkeypatch.setattr("sys.stdin", io.StringIO(typed + "\n"))
    assert Screen("en", 0, zjh.Ranking()).ask_to_show() == shows


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("antee = 5", "no rule 'antee'"),
        ('ante = "5"', "ante must be"),
        ("ante =", "not valid TOML"),
    ],
)
def test_a_bad_file_of_rules_is_named(tmp_path, capsys, text, cause):
    path = tmp_path / "room.toml"
    path.write_text(text)
    with pytest.raises(SystemExit, match="2"):
        main(["play", "--rules", str(path)])
    error = capsys.readouterr().err
    assert "room.toml" in error
    assert cause in error
