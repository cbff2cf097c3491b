"""Every Python example in the READMEs and the manual runs, and their links lead somewhere."""

import doctest
import re
import subprocess
import sys
from pathlib import Path

import pytest

from type_checker import run_mypy

ROOT = Path(__file__).parent.parent
PAGES = sorted([*ROOT.glob("README*.md"), *ROOT.glob("docs/*.md")])


def examples(page):
    return re.findall(r"^```python\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)


@pytest.mark.parametrize("page", list(filter(examples, PAGES)), ids=lambda page: page.name)
def test_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {"__name__": "example"}
    for example in examples(page):
        if ">>>" in example:
            test = doctest.DocTestParser().get_doctest(example, names, page.name, str(page), 0)
            runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS)
            assert runner.run(test, clear_globs=False).failed == 0
            names = test.globs
        else:
            exec(compile(example, page.name, "exec"), names)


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
def test_the_readme_shows_what_eval_prints(page):
    pattern = r'^\$ echo "(.*?)" \| zjh eval\n(.*?)^```'
    ((deal, shown),) = re.findall(pattern, page.read_text("utf-8"), re.M | re.S)
    command = [sys.executable, "-m", "zjh", "eval"]
    assert subprocess.check_output(command, input=deal + "\n", text=True) == shown
