import gzip
import io
import json
import subprocess
import sys
import tracemalloc
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
import simulated_logs

import reference
import zjh
from zjh.cli import main
from zjh.fairness import auditor
from zjh.fairness.wording.words import format_p

NAMES = np.array([zjh.format_card(card) for card in range(52)], dtype=object)
TWO_SEATS = "east,west,a,b\nAs Kh Qd,2c 3c 4c,张三,李四\n9s 9h 2d,Jc 8d 4h,李四,王五\n"


@pytest.fixture(autouse=True)
def in_a_temporary_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(text, name="log.csv", encoding="utf-8"):
    Path(name).write_text(text, encoding=encoding)
    return name


def wide_log(cards, name="log.csv"):
    hands = NAMES[cards[..., 0]] + " " + NAMES[cards[..., 1]] + " " + NAMES[cards[..., 2]]
    header = ",".join(f"seat{seat}" for seat in range(cards.shape[1]))
    return write("\n".join([header, *map(",".join, hands)]) + "\n", name)


def fair(deals, seats=5):
    return simulated_logs.fair(np.random.default_rng(3), deals, seats)


@pytest.fixture
def audit(capsys):
    def run(*arguments):
        status = main(["audit", "--json", *arguments])
        report = json.loads(capsys.readouterr().out, parse_constant=pytest.fail)
        assert status == (report["verdict"] == "flagged")
        return report

    return run


def hands_by_name(report, scope):
    return {group["name"]: group["hands"] for group in report["frequencies"][scope]["listed"]}


def test_counts_are_those_of_the_log(audit):
    cards = fair(12_000)
    report = audit(wide_log(cards))
    assert (report["verdict"], report["hands"]) == ("clear", 60_000)
    assert report["deals"] == {"count": 12_000, "flagged": 0, "listed": []}
    found = report["frequencies"]
    groups = [found["overall"], *found["seats"]["listed"]]
    for group, hands in zip(groups, [cards.reshape(-1, 3), *cards.swapaxes(0, 1)], strict=True):
        assert group["cards"] == Counter(NAMES[hands].ravel())
        seen = {t["subject"]: t["observed"] for t in group["tests"] if t["check"] == "category"}
        assert seen == Counter(map(reference.category, map(tuple, hands.tolist())))
    assert found["tests"] == 6 * (6 + 13 + 52 + 1)


def test_files_in_any_form_add_up_to_one_log(audit):
    cards = fair(900)
    whole = audit(wide_log(cards))
    first, second = wide_log(cards[:400], "a.csv"), Path(wide_log(cards[400:], "b.csv"))
    Path("b.gz").write_bytes(gzip.compress(second.read_text().encode("utf-16")))
    assert audit(first, "b.gz") == whole | {"files": ["a.csv", "b.gz"]}


def test_standard_input_and_a_codec(audit, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"0x31 0x21 0x11\n")))
    found = audit("--codec", "wanghu")["frequencies"]
    assert {card for card, seen in found["overall"]["cards"].items() if seen} == {"As", "Ah", "Ac"}
    assert found["seats"] is None


def test_impossible_deals_are_listed_with_their_lines_and_not_counted(audit):
    lines = [
        "As Kh Qd, 2c 3c 4c",
        "As Kh Qd, As 3c 4c",
        "",
        "As As Qd, 2c 3c 4c",
        "As Kh, 2c 3c 4c",
    ]
    report = audit(write("\n".join(lines)), "--limit", "2")
    assert (report["verdict"], report["hands"]) == ("flagged", 2)
    assert (report["deals"]["count"], report["deals"]["flagged"]) == (4, 3)
    listed = report["deals"]["listed"]
    assert [(deal["file"], deal["line"], deal["deal"]) for deal in listed] == [
        ("log.csv", 2, 2),
        ("log.csv", 4, 3),
    ]
    assert all("As" in deal["message"] for deal in listed)


@pytest.mark.parametrize(
    ("deals", "verdict"), [(0, "too_little_data"), (2_302, "too_little_data"), (2_303, "clear")]
)
def test_too_little_data_is_said(audit, deals, verdict):
    report = audit(wide_log(fair(deals, 1)) if deals else write(""))
    assert report["verdict"] == verdict
    assert any("too little data" in note for note in report["notes"]) == (verdict != "clear")


def test_a_log_of_shown_hands_is_biased_and_says_so(audit):
    cards = fair(6_000, 2)
    log = wide_log(cards[(zjh.Evaluator().strength_batch(cards) > 600).all(axis=1)])
    report = audit(log)
    assert report["verdict"] == "flagged"
    assert any("shown hands only is biased" in note for note in report["notes"])
    report = audit(log, "--shown-only")
    assert (report["verdict"], report["frequencies"]) == ("clear", None)


@pytest.mark.parametrize(
    ("text", "options"),
    [
        (TWO_SEATS, ["--player-column", "a,b"]),
        (TWO_SEATS, ["--player-column", "A， b"]),
        (TWO_SEATS.partition("\n")[2], ["--player-column", "3,4"]),
        (
            "局,玩家,手牌\n1,张三,As Kh Qd\n1,李四 ,2c 3c 4c\n2,李四,9s 9h 2d\n2,王五,Jc 8d 4h\n"
            "2,,5s 6s 7s\n",
            ["--deal-column", "局", "--player-column", "玩家"],
        ),
        (
            "h1,h2,h3,who\nAs Kh Qd,,2c 3c 4c,张三||李四\n,9s 9h 2d,Jc 8d 4h,李四、王五\n",
            ["--player-column", "who"],
        ),
        (
            '{"who": ["张三", "李四"], "hands": ["As Kh Qd", "2c 3c 4c"]}\n'
            '{"who": ["李四"], "hands": ["9s 9h 2d"]}\n'
            '{"who": "NULL", "hands": ["8s 8h 2d", "Jc 8d 4h"]}\n'
            '{"who": [null, "王五"], "hands": ["9s 9h 2d", "Jc 8d 4h"]}\n',
            ["--player-column", "who"],
        ),
    ],
)
def test_players_in_every_layout(audit, text, options):
    report = audit(write(text), *options)
    assert hands_by_name(report, "players") == {"张三": 1, "李四": 2, "王五": 1}


def test_seats_go_by_position_or_by_a_column(audit):
    report = audit(write("east,south,west\nAs Kh Qd,,2c 3c 4c\n,,Jc 8d 4h\n"))
    assert hands_by_name(report, "seats") == {"0 (east)": 1, "2 (west)": 2}
    log = write("game,chair,hand\n1,10,As Kh Qd\n1,2,2c 3c 4c\n2,10,Jc 8d 4h\n")
    report = audit(log, "--deal-column", "game", "--seat-column", "chair")
    assert list(hands_by_name(report, "seats").items()) == [("2", 1), ("10", 2)]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--player-column", "c"], "no column 'c'; the columns beside the hands are: 'a', 'b'"),
        (["--winner-column", "c"], "--winner-column: there is no column 'c'"),
        (["--player-column", "a"], "line 2: '张三' does not list one item for each of 2 hands"),
        (["missing.csv"], "missing.csv: No such file"),
    ],
)
def test_a_log_that_does_not_fit_the_options(capsys, options, message):
    assert main(["audit", write(TWO_SEATS), *options]) == 1
    output = capsys.readouterr()
    assert message in output.err
    assert not output.out


@pytest.mark.parametrize(
    "options",
    [
        ["--alpha", "5"],
        ["--alpha", "nan"],
        ["--limit", "0"],
        ["--winner-as", "seat"],
        ["--plot", "chart.bmp"],
        ["./log.csv"],
    ],
)
def test_bad_usage(capsys, options):
    with pytest.raises(SystemExit, match="2"):
        main(["audit", write(TWO_SEATS), *options])
    assert options[0] in capsys.readouterr().err.splitlines()[-1]


def test_the_limit_on_players(capsys, monkeypatch):
    arguments = ["audit", write(TWO_SEATS), "--player-column", "a,b"]
    monkeypatch.setattr(auditor, "MAX_NAMES", 3)
    assert main(arguments) == 0
    monkeypatch.setattr(auditor, "MAX_NAMES", 2)
    assert main(arguments) == 1
    assert "more than 2 different players" in capsys.readouterr().err


def test_no_arrays_are_kept_as_the_log_grows(audit):
    peaks = []
    for deals in (100_000, 300_000):
        log = wide_log(fair(deals))
        tracemalloc.start()
        audit(log)
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[1] < 1.2 * peaks[0]


def rigged_log():
    return wide_log(simulated_logs.better_of_two(np.random.default_rng(3), 3_000, 4, share=1))


@pytest.mark.parametrize("terminal", [False, True])
def test_the_table_shows_the_rigged_seat(capsys, monkeypatch, terminal):
    if terminal:
        for name, value in {"FORCE_COLOR": "1", "TERM": "xterm", "COLUMNS": "80"}.items():
            monkeypatch.setenv(name, value)
    assert main(["audit", rigged_log()]) == 1
    output = capsys.readouterr().out
    seats = [line for line in output.splitlines() if "(seat" in line]
    assert ["FLAGGED" in line for line in seats] == [False, False, True, False]
    assert all(part in seats[2] for part in ("3,000", "high card", "██████", "<1e-15"))
    assert "Flagged: 1 seat" in output.splitlines()[-1]
    assert ("\x1b[" in output) == terminal


def test_p_is_rounded_up():
    shown = [format_p(p) for p in (1.0, 0.01, 0.010001, 0.00999, 3.21e-7, 0.0)]
    assert shown == ["1", "0.01", "0.011", "0.01", "3.3e-07", "<1e-15"]


def test_names_are_printed_as_text(capsys):
    log = write(TWO_SEATS.replace("张三", "[/red]:smile:").replace("王五", "\x1b[2J"))
    assert main(["audit", log, "--player-column", "a,b"]) == 0
    output = capsys.readouterr().out
    assert all(name in output for name in ("[/red]:smile:", "\\x1b[2J", "李四"))
    assert "\x1b" not in output


@pytest.mark.parametrize(("name", "start"), [("a.png", b"\x89PNG"), ("a.PDF", b"%PDF")])
def test_a_chart_is_written(audit, name, start):
    audit(write(TWO_SEATS if name == "a.png" else ""), "--plot", name)
    assert Path(name).read_bytes().startswith(start)


def test_the_chart_shows_what_is_flagged(audit):
    report = audit(rigged_log(), "--plot", "chart.svg")
    high_card = report["frequencies"]["seats"]["listed"][2]["tests"][0]
    chart = Path("chart.svg").read_text(encoding="utf-8")
    assert "By seat: 1 flagged of 4" in chart
    assert f"<!-- {high_card['observed'] / high_card['expected']:.2f} -->" in chart


@pytest.mark.filterwarnings("error:Glyph")
def test_a_name_in_the_chart_is_never_a_row_of_boxes(capsys):
    log = write(TWO_SEATS.replace("王五", r"$\frac$"))
    assert main(["audit", log, "--player-column", "a,b", "--plot", "chart.svg"]) == 0
    chart = Path("chart.svg").read_text(encoding="utf-8")
    has_font = "no font" not in capsys.readouterr().err
    assert ("张三: 1 hand" if has_font else r"\u5f20\u4e09: 1 hand") in chart
    assert r"$\frac$: 1 hand" in chart


def test_a_failed_audit_keeps_the_old_chart():
    write("old", "chart.png")
    assert main(["audit", write(TWO_SEATS), "--player-column", "c", "--plot", "chart.png"]) == 1
    assert Path("chart.png").read_text() == "old"
    assert sorted(path.name for path in Path().iterdir()) == ["chart.png", "log.csv"]


def test_a_missing_matplotlib_is_explained():
    script = "import sys, zjh.cli; sys.modules['matplotlib'] = None; sys.exit(zjh.cli.main())"
    command = [sys.executable, "-c", script, "audit", write(TWO_SEATS), "--plot", "chart.png"]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == 1
    assert "pip install matplotlib" in result.stderr


def test_without_scipy_the_help_works_and_the_error_names_the_extra():
    script = (
        "import sys; sys.modules['scipy'] = None; from zjh import *; "
        "import zjh.cli; sys.exit(zjh.cli.main())"
    )

    def run(*arguments):
        command = [sys.executable, "-c", script, "audit", *arguments]
        return subprocess.run(command, input="As Kh Qd\n", capture_output=True, text=True)

    assert run("--help").returncode == 0
    refused = run()
    assert (refused.returncode, refused.stdout) == (1, "")
    assert "[audit] extra" in refused.stderr
    assert "Traceback" not in refused.stderr
