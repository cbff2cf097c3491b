import pytest

from zjh.cli import main


def run(capsys, *arguments):
    status = main(["compare", *arguments])
    output = capsys.readouterr()
    return status, output.out.splitlines(), output.err


def test_says_who_wins_and_why(capsys):
    assert run(capsys, "As Kh Qd", "黑桃456") == (
        0,
        [
            "6s 5s 4s (straight flush) wins.",
            "  6s 5s 4s beats As Kh Qd: a straight flush beats a straight",
        ],
        "",
    )


def test_a_tie_in_chinese(capsys):
    _, lines, _ = run(capsys, "Kc9c4c", "--ranking", "yimu", "Kd9d4d", "--lang", "zh")
    assert lines[0] == "梅花K 梅花9 梅花4（金花） 与 方块K 方块9 方块4（金花） 打平。"


@pytest.mark.parametrize(
    ("ranking", "winner", "line"),
    [
        ("classic", "Ks Kh 9d", "As Ah Ad (leopard) is out: a special 2-3-5 knocks out"),
        ("yimu", "5h 3d 2c", "Ks Kh 9d (pair) is out: a special 2-3-5 that meets a leopard"),
    ],
)
def test_the_cycle_is_explained(capsys, ranking, winner, line):
    _, lines, _ = run(capsys, "2c3d5h", "AsAhAd", "KsKh9d", "--ranking", ranking)
    assert lines[0].startswith(winner)
    assert lines[2].startswith(f"  {line}")


def test_a_bad_hand_is_bad_data(capsys):
    status, lines, error = run(capsys, "As Kh Qd", "As 2c 3c")
    assert (status, lines, error) == (1, [], "zjh: As is in both hand 0 and hand 1\n")


@pytest.mark.parametrize(
    "arguments", [[], ["deal"], ["compare", "AsKhQd"], ["compare", "a", "b", "--ranking", "texas"]]
)
def test_bad_usage_exits_with_two(arguments):
    with pytest.raises(SystemExit) as caught:
        main(arguments)
    assert caught.value.code == 2


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("wild.toml", 'preset = "yimu"\njokers = 2\n'),
        ("notepad.toml", "\ufeff# 王癞子\r\njokers = 2\r\n"),
        ("wild.json", '{"jokers": 2, "suit_order": null}'),
        ("room.toml", 'preset = "yimu"\nante = 5\n[ranking]\njokers = 2\n'),
    ],
)
def test_a_ranking_comes_from_a_file(name, text, tmp_path, capsys):
    (tmp_path / name).write_bytes(text.encode())
    assert main(["compare", "9s 8s RJ", "Kh Kd 2c", "--ranking", str(tmp_path / name)]) == 0
    assert capsys.readouterr().out.startswith("RJ 9s 8s (straight flush) wins.")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (None, "No such file"),
        (b"jokers = ", "not valid TOML"),
        (b"jokers = 3", "jokers must be 0, 1 or 2, not 3"),
        (b"joker = 2", "a ranking has no field 'joker'"),
        ("[bonus]\n豹子 = 10".encode(), "need plain quotes"),
        ("# 癞子\njokers = 2".encode("gbk"), "is not UTF-8"),
        (b" " * 70_000, "over 64 KB"),
    ],
    ids=range(7),
)
def test_a_bad_ranking_file_is_named(content, message, tmp_path, capsys):
    path = tmp_path / "ours.toml"
    if content is not None:
        path.write_bytes(content)
    with pytest.raises(SystemExit, match="2"):
        main(["compare", "9s 8s 7s", "Kh Kd 2c", "--ranking", str(path)])
    error = capsys.readouterr().err
    assert "ours.toml" in error and message in error


def test_a_setting_given_twice_is_refused(tmp_path, capsys):
    (path := tmp_path / "ours.json").write_text('{"jokers": 2, "jokers": 0}')
    with pytest.raises(SystemExit, match="2"):
        main(["compare", "9s 8s 7s", "Kh Kd 2c", "--ranking", str(path)])
    assert "'jokers' is given twice" in capsys.readouterr().err
