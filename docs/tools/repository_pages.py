"""A MkDocs hook that lays the site out as the repository is, so that one link works in both.

The site holds the pages at the root and in docs/, and every file that one of them links to.
"""

from __future__ import annotations

import re
from pathlib import Path

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files

ROOT = Path(__file__).resolve().parents[2]


def on_files(files: Files, config: MkDocsConfig) -> Files:
    pages = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]
    linked = [path for page in pages for path in _linked_files(page)]
    styles = ROOT.glob("docs/tools/*.css")
    ours = [
        File(path.relative_to(ROOT).as_posix(), str(ROOT), config.site_dir, False)
        for path in sorted({*pages, *linked, *styles})
    ]
    themes = [file for file in files if file.src_dir != config.docs_dir]
    return Files([*ours, *themes])


def on_page_content(html: str, **_: object) -> str:
    r"""In a table, a repository browser needs `a\|b` for `a|b`. MkDocs would show the backslash."""
    return re.sub(r"<td.*?</td>", lambda cell: cell[0].replace(r"\|", "|"), html, flags=re.S)


def _linked_files(page: Path) -> list[Path]:
    """A target that is no file is left out, and MkDocs then reports the link as broken."""
    targets = re.findall(r"\]\(([^)#]+)", page.read_text("utf-8"))
    paths = [(page.parent / target).resolve() for target in targets]
    return [path for path in paths if path.is_file() and path.is_relative_to(ROOT)]
