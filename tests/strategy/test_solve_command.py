import os
import re
import select
import signal
import subprocess
import sys

import pytest

from zjh.cli import main

ROOM = """
preset = "yimu"
ante = 2
stakes = [1]
max_rounds = 4
max_bets = "none"
final_compare_factor = 1
blind_targets = "blind_only"
ranking = { preset = "teen_patti", a23 = "highest" }
"""


def test_it_prints_the_value_of_a_room(tmp_path, capsys):
    (room := tmp_path / "room.toml").write_text(ROOM)
    assert main(["solve", "--rules", str(room), "--tolerance", "1e-4"]) == 0
    out = capsys.readouterr().out
    assert out.startswith("Value to the first actor: -0.0529 antes a game\n")
    assert "311 nodes" in out


def test_it_draws_the_opening_by_hand(tmp_path, capsys):
    (room := tmp_path / "room.toml").write_text('preset = "yimu"\nseen_factor = 1')
    assert main(["solve", "--rules", str(room), "--stakes", "1,5", "--max-rounds", "1"]) == 0
    out = capsys.readouterr().out
    assert re.search(r"^  blind +look +(99|100)\.\d% █{20}$", out, re.M)
    assert re.search(r"^  leopard +(call|raise to 50) ", out, re.M)
    assert re.search(r"^  5 high +\w.* \d+\.\d% [█░]{20}$", out, re.M)


def test_it_says_what_to_change(capsys):
    assert main(["solve"]) == 1
    assert "set stakes to a ladder, such as --stakes 1,2\n" in capsys.readouterr().err


def test_a_ladder_as_a_room_file_or_a_chinese_keyboard_writes_it(capsys):
    outputs = set()
    for ladder in ("1,2", "1，2", "[1, 2]", "(1, 2)"):
        assert main(["solve", "--rules", "yimu", "--stakes", ladder, "--max-rounds", "1"]) == 0
        outputs.add(capsys.readouterr().out)
    assert len(outputs) == 1


@pytest.mark.parametrize("flags", [["--stakes", "a"], ["--stakes", "2,1"], ["--max-rounds", "0"]])
def test_a_bad_flag_is_a_usage_error(flags):
    with pytest.raises(SystemExit) as caught:
        main(["solve", *flags])
    assert caught.value.code == 2


def test_a_terminal_sees_progress_and_ctrl_c_stops_it():
    screen, terminal = pytest.importorskip("pty").openpty()
    command = [sys.executable, "-m", "zjh", "solve", "--stakes", "1,2", "--max-rounds", "4"]
    process = subprocess.Popen(
        [*command, "--tolerance", "1e-4"],
        stdout=subprocess.PIPE,
        stderr=terminal,
        env={**os.environ, "TERM": "xterm"},
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    try:
        shown = b""
        while b"Solving" not in shown:
            assert select.select([screen], [], [], 60)[0], shown
            shown += os.read(screen, 4096)
        process.send_signal(signal.SIGINT)
        assert process.communicate(timeout=60)[0] == b""
        assert process.returncode == 130
    finally:
        process.kill()
        os.close(screen)
        os.close(terminal)
