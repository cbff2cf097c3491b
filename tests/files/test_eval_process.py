"""What only a real process shows: pipes, signals, terminals, locales, imports and memory."""

import gzip
import os
import signal
import subprocess
import sys
from contextlib import suppress

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from files_helpers import CHINESE

pytestmark = pytest.mark.skipif(os.name == "nt", reason="needs POSIX signals and terminals")

EVAL = [sys.executable, "-m", "zjh", "eval"]
PIPES = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}


def after_eval(expression, *arguments):
    script = f"import sys, zjh.cli; assert not zjh.cli.main(sys.argv[1:]); print({expression})"
    command = [sys.executable, "-c", script, "eval", "-o", os.devnull, *arguments]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def test_a_closed_pipe_ends_it_quietly(tmp_path):
    (tmp_path / "log").write_text("As Kh Qd\n" * 500_000)
    with subprocess.Popen([*EVAL, tmp_path / "log"], **PIPES) as process:
        process.stdout.read(3_000_000)
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 141)


def test_each_line_of_a_slow_pipe_is_answered_and_ctrl_c_is_quiet():
    def default_sigint():
        signal.signal(signal.SIGINT, signal.SIG_DFL)  # a background job inherits it ignored

    with subprocess.Popen(EVAL, bufsize=0, preexec_fn=default_sigint, **PIPES) as process:
        process.stdin.write(b"As Kh Qd\n")
        assert process.stdout.readline().startswith(b"deal,")
        assert process.stdout.readline() == b"1,0,As Kh Qd,straight,1612,\n"
        process.send_signal(signal.SIGINT)
        assert (process.stderr.read(), process.wait()) == (b"", 130)


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGHUP])
def test_a_stopped_run_leaves_the_old_output_and_no_draft(tmp_path, stop):
    def by_default():
        signal.signal(stop, signal.SIG_DFL)  # nohup passes SIGHUP on ignored

    output = tmp_path / "results.csv"
    output.write_text("old")
    with subprocess.Popen([*EVAL, "-o", output], preexec_fn=by_default, **PIPES) as process:
        process.stdin.write(b"As Kh Qd\n" * 20_000)  # over a pipe's worth, so it has begun to read
        process.stdin.flush()
        assert len(list(tmp_path.iterdir())) == 2
        process.send_signal(stop)
        assert (process.stderr.read(), process.wait()) == (b"", 128 + stop)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_redirections_cannot_overwrite_an_input(tmp_path):
    path = tmp_path / "log"
    path.write_text("As Kh Qd\n")
    with path.open("rb") as source, path.open("ab") as sink:
        assert subprocess.run([*EVAL, "-o", path], stdin=source).returncode == 2
        assert subprocess.run([*EVAL, path], stdout=sink).returncode == 2
    assert path.read_text() == "As Kh Qd\n"


def test_an_ascii_locale_changes_nothing():
    env = {**os.environ, "LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    command = [*EVAL, "--lang", "zh"]
    run = subprocess.run(
        command, input=f"{CHINESE}大王".encode("gbk"), env=env, capture_output=True
    )
    assert run.stdout.decode().splitlines()[1] == "1,0,黑桃6 黑桃5 黑桃4,顺金,2724,胜"
    assert run.stdout.startswith(b"deal")
    assert "line 4: '大王' is a joker" in run.stderr.decode()


def test_a_terminal_gets_a_progress_bar(tmp_path):
    (tmp_path / "log").write_text("As Kh Qd\n" * 100_000)
    script = "import zjh.cli, zjh.strategy.progress as p; p._DELAY_SECONDS = 0; zjh.cli.main()"
    command = [sys.executable, "-c", script, "eval", tmp_path / "log", "-o", tmp_path / "out"]
    screen, terminal = os.openpty()
    shown = b""
    with subprocess.Popen(command, stderr=terminal, env={**os.environ, "TERM": "xterm"}):
        os.close(terminal)
        with suppress(OSError):  # how Linux says that the other side has closed
            while more := os.read(screen, 4096):
                shown += more
    os.close(screen)
    assert b"0.9 MB" in shown and b"100%" in shown


def test_text_files_load_no_heavy_library(tmp_path):
    (tmp_path / "log").write_text("id,hand\n1,黑桃456\n", "gbk")
    heavy = "sorted({'numpy', 'rich', 'pyarrow', 'python_calamine'} & set(sys.modules))"
    assert after_eval(heavy, tmp_path / "log") == "[]\n"


def text(start, row, pack=bytes):
    def write(path, rows):
        path.write_bytes(pack((start + row * rows + "]" * (start == "[")).encode("gbk")))

    return write


def parquet(path, rows):
    pq.write_table(pa.table({"note": ["x" * 20] * rows, "hand": ["As Kh Qd"] * rows}), path)


RECORD = '{"note": "%s", "hands": ["As Kh Qd"]}' % ("x" * 4000)


@pytest.mark.skipif(sys.platform != "linux", reason="reads the peak from /proc")
@pytest.mark.parametrize(
    ("write", "count", "arguments", "most"),
    [
        pytest.param(text("", "As Kh Qd\n"), 500_000, [], 100, id="plain"),
        pytest.param(text("id,hand\n", "1,黑桃456\n"), 300_000, [], 100, id="csv"),
        pytest.param(text("[", RECORD + ","), 7000, [], 100, id="json"),
        pytest.param(text("", RECORD + "\n", gzip.compress), 2500, [], 100, id="jsonl.gz"),
        pytest.param(
            text("id,hand\n", "".join(f"{n},As Kh Qd\n" for n in range(1000))),
            *(300, ["--deal-column", "id", "--no-gather"], 100),
            id="keyed",
        ),
        pytest.param(parquet, 400_000, [], 300, id="parquet"),
    ],
)
def test_ten_times_the_size_takes_the_same_memory(tmp_path, write, count, arguments, most):
    peak = "[line.split()[1] for line in open('/proc/self/status') if 'VmHWM' in line][0]"
    peaks = []
    for rows in (count, 10 * count):
        write(tmp_path / "log", rows)
        peaks.append(int(after_eval(peak, tmp_path / "log", *arguments)) / 1024)
    # In MiB. A small run may not fill the read-ahead, and without the GIL the peak for one input
    # varies by about 25 from run to run.
    slack = 32 if "t" in sys.abiflags else 12
    assert peaks[1] < min(peaks[0] + slack, most)
