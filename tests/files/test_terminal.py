"""Standard streams and outputs that are closed, full, shared, or a terminal."""

import csv
import io
import os
import subprocess
import sys

import pytest
from files_helpers import EXPECTED, assert_refused, evaluate, lines

pytestmark = pytest.mark.skipif(os.name == "nt", reason="needs a POSIX shell")
needs_dev_full = pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")

PLAIN = lines("{a}, {b}")


@pytest.fixture
def shell(tmp_path):
    """Runs a command line in a folder that holds `log`."""
    (tmp_path / "log").write_text(PLAIN)

    def run(line, **streams):
        script = f'zjh() {{ "$0" -m zjh "$@"; }}; {line}'
        streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **streams}
        done = subprocess.run(["sh", "-c", script, sys.executable], cwd=tmp_path, **streams)
        return done.returncode, (done.stdout or b"").decode(), done.stderr.decode()

    return run


@pytest.mark.parametrize(
    "line", ["-o /dev/stdout >> all", "-o /dev/fd/3 3>> all", "-o link >> all"]
)
def test_a_descriptor_is_written_to_and_not_replaced(shell, tmp_path, line):
    (tmp_path / "all").write_text("yesterday\n")
    (tmp_path / "link").symlink_to("/dev/stdout")
    assert shell(f"zjh eval log {line}") == (0, "", "")
    assert (tmp_path / "all").read_text() == "yesterday\n" + EXPECTED


@pytest.mark.parametrize("command", ["eval log", "compare AsKhQd 2c3d5h", "odds AsKhQd"])
def test_a_closed_standard_output_is_named(shell, command):
    assert shell(f"zjh {command} >&-") == (1, "", "zjh: standard output: it is closed\n")


def test_a_named_output_needs_no_standard_stream(shell, tmp_path):
    assert shell("zjh eval log -o out <&- >&- 2>&-")[0] == 0
    assert (tmp_path / "out").read_text() == EXPECTED


@pytest.mark.parametrize("errors", ["2>&-", pytest.param("2>/dev/full", marks=needs_dev_full)])
def test_notes_that_cannot_be_printed_change_nothing(shell, errors):
    assert shell(f"(echo Friday; echo a,b; cat log) | zjh eval {errors}") == (0, EXPECTED, "")
    assert shell(f"zjh eval missing {errors}") == (1, "", "")


@needs_dev_full
def test_a_full_device_is_named(shell):
    cause = "No space left on device\n"
    assert shell("zjh eval log > /dev/full") == (1, "", f"zjh: standard output: {cause}")
    assert shell("zjh eval log -o /dev/full") == (1, "", f"zjh: /dev/full: {cause}")


@pytest.mark.parametrize("name", ["out.csv", "out.csv.gz", "out.csv.zst", "out.parquet"])
def test_a_disk_that_fills_names_the_output_and_keeps_no_draft(shell, tmp_path, name):
    (tmp_path / "log").write_text(PLAIN * 20_000)
    assert shell(f"ulimit -f 8; zjh eval log -o {name}") == (
        1,
        "",
        f"zjh: {name}: File too large\n",
    )
    assert os.listdir(tmp_path) == ["log"]


@pytest.mark.parametrize("command", ["audit log", "audit log --json", "odds AsKhQd"])
def test_a_closed_pipe_is_not_taken_for_a_finding(shell, command):
    reading, writing = os.pipe()
    os.close(reading)
    assert shell(f"zjh {command}", stdout=writing) == (141, "", "")
    os.close(writing)


@pytest.mark.skipif(os.name == "nt" or os.geteuid() != 0, reason="only root can give files away")
def test_root_leaves_the_output_with_its_owner(tmp_path):
    (out := tmp_path / "out.csv").touch()
    os.chown(out, 1234, 5678)
    evaluate(PLAIN, "-o", out)
    assert (out.read_text(), out.stat().st_uid, out.stat().st_gid) == (EXPECTED, 1234, 5678)


@pytest.mark.parametrize("command", ["eval", "audit"])
def test_a_key_cannot_send_control_codes_to_the_terminal(shell, tmp_path, command):
    record = '{"hands": ["As Kh Qd"], "\\u001b[31mnote": "2c 3d 5h"}\n'
    (tmp_path / "log").write_text(record)
    _, out, err = shell(f"zjh {command} log" + " -o out" * (command == "eval"))
    assert "\\x1b[31mnote" in out + err
    assert "\x1b" not in out + err


def test_nor_can_a_name_or_an_argument():
    assert_refused(evaluate("", "a\x1b\x9b\n\u202e.csv"), "zjh: a\\x1b\\x9b\\n\\u202e.csv: No such")
    assert_refused(evaluate("", "--x\x1b"), "--x\\x1b", status=2)


@pytest.mark.parametrize(
    ("text", "written"),
    [
        ("a;=1+1", "a;'=1+1"),
        ("a\t=1+1", "a\t'=1+1"),
        ("a\n@A1; +A1", "a\n'@A1;' +A1"),
        ('a;"=1"', 'a;\'"=1"'),
        (";=1;=2", ";'=1;'=2"),
        ("\0=1+1", "'\0=1+1"),
        ("a;\0 \x01=1", "a;'\0 \x01=1"),
        ("10;-20;+5;-;a=b", "10;-20;+5;-;a=b"),
    ],
)
def test_no_piece_of_a_csv_cell_is_a_formula(text, written):
    quoted = text.replace('"', '""')
    out = evaluate(f'hand,note\nAs Kh Qd,"{quoted}"\n').out.replace("\0", "␀")
    assert list(csv.reader(io.StringIO(out)))[1][-1] == written.replace("\0", "␀")
