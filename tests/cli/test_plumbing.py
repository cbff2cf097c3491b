"""Options in messages, closed pipes, and what start-up imports."""

import errno
import io
import os
import re
import shlex
import subprocess
import sys

import pytest
import source_texts

import zjh
from zjh.cli import main
from zjh.cli.flags import with_flags
from zjh.errors import quote
from zjh_fast.options import option


@pytest.mark.parametrize(
    ("named", "flag"),
    [
        (("deal_column",), "--deal-column"),
        (("header", 3), "--header 3"),
        (("quotes", False), "--no-quotes"),
        (("hexadecimal", True), "--hex"),
        (("stakes", (1, 2)), "--stakes 1,2"),
        (("keep", "优惠"), "--keep 优惠"),
        (("keep", "-x"), "--keep=-x"),
    ],
)
def test_an_option_is_named_as_its_user_would_type_it(named, flag):
    assert (
        with_flags(f"it can't be; give {option(*named)}, or not")
        == f"it can't be; give {flag}, or not"
    )


def test_every_option_that_a_message_names_is_respelled():
    source = "".join(path.read_text("utf-8") for path in source_texts.SOURCES)
    names = set(re.findall(r"""\boption\(["'](\w+)""", source))
    assert len(names) > 10
    assert [name for name in names if "=" in with_flags(option(name))] == []


@pytest.mark.parametrize(
    "text", ["a hands= b", "it's header=3 now", "' hands= \" keep=1 \\", b" keep= "]
)
def test_the_text_of_a_log_is_never_respelled(text):
    start = f"logs/hands=3/limit=5.csv: jokers=2 and {quote(text)} can't be read; give "
    assert with_flags(start + option("hands")) == start + "--hands"


@pytest.mark.skipif(os.name == "nt", reason="pastes into a POSIX shell")
def test_a_suggested_pattern_can_be_pasted(run, tmp_path):
    lines = [f'[{n}] ann\'s "$HOME" hands= As Kh Qd vs 2c 3c 9d !\n' for n in range(3)]
    (log := tmp_path / "log").write_text("".join(lines))
    flag = re.search("give (--pattern .*)", run("eval", log)[2])[1]
    command = f"{shlex.join([sys.executable, '-m', 'zjh', 'eval', str(log)])} {flag}"
    assert subprocess.check_output(command, shell=True, text=True).count("As Kh Qd") == 3
    with pytest.raises(zjh.FileFormatError, match="give pattern="):
        list(zjh.read_deals(log))


def test_an_audits_findings_name_flags(run, tmp_path):
    (log := tmp_path / "log").write_text("As Kh Qd\n" * 5 + "1 2 3\n")
    assert "with --codec" in run("audit", log, "--json")[1]


class ClosedOnWindows(io.StringIO):
    def write(self, text):
        raise OSError(errno.EINVAL, "Invalid argument")


def test_a_closed_pipe_on_windows_is_not_the_status_of_a_flagged_audit(monkeypatch, tmp_path):
    (log := tmp_path / "log").write_text("As Kh Qd\n")
    monkeypatch.setattr("sys.stdout", ClosedOnWindows())
    assert main(["audit", str(log), "--json"]) == 141


def test_a_bad_file_name_on_windows_is_not_a_closed_pipe(run, monkeypatch):
    def refuse(args):
        raise OSError(errno.EINVAL, "Invalid argument", "a?.csv")

    monkeypatch.setattr("zjh.cli.eval.run", refuse)
    assert run("eval", "a?.csv") == (1, "", "zjh: a?.csv: Invalid argument\n")


def test_eval_imports_nothing_that_only_help_or_chinese_needs():
    script = "import sys, zjh.cli; zjh.cli.main(['eval']); print(*sys.modules)"
    env = {**os.environ, "LANGUAGE": "zh_CN"}
    loaded = subprocess.check_output([sys.executable, "-c", script], input=b"As Kh Qd\n", env=env)
    unwanted = {b"zjh_fast.chinese", b"zjh.cli.messages", b"shutil", b"shlex", b"rich"}
    assert unwanted & set(loaded.split()) == set()
