"""Every Python example in the manual and the root's pages runs, and their links lead somewhere."""

import doctest
import re
import runpy
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

import zjh
from type_checker import run_mypy
from zjh.documents import read_settings

ROOT = Path(__file__).parent.parent
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])
# These pages make every file that their shell commands read, so the commands run too.
WHOLE_SESSIONS = ("README", "tutorial", "odds")


def examples(page):
    return re.findall(r"^```python\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)


def run_python(example, names, page):
    if ">>>" in example:
        test = doctest.DocTestParser().get_doctest(example, names, page.name, str(page), 0)
        runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS)
        assert runner.run(test, clear_globs=False).failed == 0
        names.update(test.globs)
    else:
        exec(compile(example, page.name, "exec"), names)


def run_shell(session):
    """Run each line that begins with `$`, and compare its output with the lines below it."""
    define = f'zjh() {{ {shlex.quote(sys.executable)} -m zjh "$@"; }}; '
    for command, shown in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", session, re.M):
        printed = subprocess.check_output(["sh", "-c", define + command], encoding="utf-8-sig")
        matches = doctest.OutputChecker().check_output(shown, printed, doctest.ELLIPSIS)
        assert matches, f"$ {command}\n{printed}"


@pytest.mark.parametrize("page", list(filter(examples, PAGES)), ids=lambda page: page.name)
def test_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {"__name__": "example"}
    blocks = re.findall(r"^```(python|console)\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)
    for language, example in blocks:
        if language == "python":
            run_python(example, names, page)
        elif page.name.startswith(WHOLE_SESSIONS):
            run_shell(example)


def test_the_readmes_examples_pass_strict_mypy(tmp_path):
    for number, page in enumerate(sorted(ROOT.glob("README*.md"))):
        sources = [
            doctest.script_from_examples(example) if ">>>" in example else example
            for example in examples(page)
        ]
        (tmp_path / f"readme_{number}.py").write_text("\n".join(sources), "utf-8")
    checked = run_mypy(*tmp_path.glob("*.py"))
    assert checked.returncode == 0, checked.stdout + checked.stderr


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


@pytest.mark.parametrize("page", sorted(ROOT.glob("README*.md")), ids=lambda page: page.name)
def test_the_readme_lists_every_page(page):
    rows = re.findall(r"^\| \[.*?\]\((.*?)\)", page.read_text("utf-8"), re.M)
    assert {ROOT / row for row in rows} == set(PAGES) - set(ROOT.glob("README*.md"))


def test_every_page_that_the_source_mentions_exists():
    mentioned = {
        page
        for folder in ("python", "src", "examples")
        for path in (ROOT / folder).rglob("*")
        if path.suffix in (".py", ".pyx", ".pxd", ".c", ".h", ".mjs")
        for page in re.findall(r"docs/[\w.]+\.md", path.read_text("utf-8"))
    }
    assert mentioned
    assert [page for page in mentioned if not (ROOT / page).exists()] == []


def test_the_reference_check_counts_only_names_that_have_a_description():
    check = runpy.run_path(str(ROOT / "docs" / "tools" / "reference_check.py"))
    assert {"zjh.Hand", "zjh.Rules.ante", "zjh.pettingzoo_env"} <= check["public_names"]()
    html = """
        <h3 id="zjh.Score"></h3><p class="doc-class-bases">Bases: object</p>
        <table><th>Attributes:</th>
          <li><b><code>games</code></b><p>How many.</p></li> <li><b><code>wins</code></b></li>
        </table>
        <h4 id="zjh.Score.net"></h4> <h4 id="zjh.Score.to_dict"></h4><p>JSON values.</p>
    """
    assert check["described_names"](html) == {"zjh.Score.games", "zjh.Score.to_dict"}


@pytest.mark.parametrize(
    "settings",
    re.findall(r"`[\w.]+ = .*`", (ROOT / "docs" / "choices.zh.md").read_text("utf-8")),
)
def test_each_other_reading_changes_a_preset(settings, tmp_path):
    def load(preset, *lines):
        path = tmp_path / "room.toml"
        path.write_text("\n".join([f'preset = "{preset}"', *lines]), "utf-8")
        return zjh.Rules.from_dict(read_settings(str(path)))

    lines = re.findall(r"`(.*?)`", settings)
    assert any(load(preset, *lines) != load(preset) for preset in ("classic", "yimu"))
