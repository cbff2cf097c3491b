import pytest
from files_helpers import EXPECTED, SAMPLES, assert_refused, evaluate

CAUSES = {
    "card-in-two-hands": "As is held twice, in 'As Kh 9d' (seat 0) and 'As 7c 2d' (seat 1)",
    "card-twice": "As is held twice in 'As As Kd'",
    "joker": "is a joker",
    "no-suits": "'AAA' has no suit",
    "numbers-need-a-codec": "--codec",
    "two-cards": "'Kd 9c' has 2 cards",
    "typo-not-a-header": "'4z' in '6s 5s 4z' is not a card",
}


def samples(folder):
    return pytest.mark.parametrize(
        "path", sorted((SAMPLES / folder).iterdir()), ids=lambda p: p.name
    )


@samples("same")
def test_every_way_of_saving_gives_the_same_rows(path):
    codec = ["--codec", "wanghu"] if "wanghu" in path.name else []
    assert evaluate("", path, *codec)[:2] == (0, EXPECTED)
    assert evaluate(path.read_bytes(), *codec)[:2] == (0, EXPECTED)


@samples("refused")
def test_a_bad_file_is_refused_with_its_line_and_cause(path):
    kind, line = path.stem.split("-line-")
    run = evaluate("", path)
    assert_refused(run, f"{path}: line {line}: ", CAUSES[kind])
    assert len(run.err.splitlines()) == 1


def test_the_demo_file_is_sound():
    run = evaluate("", SAMPLES.parents[2] / "examples" / "deals.txt")
    assert (run.status, run.err, run.places[-1]) == (0, "", (6, 3))
