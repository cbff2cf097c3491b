"""A MkDocs hook that fails the build if the reference does not describe a public name.

It reads the finished HTML, so it also notices a docstring that was lost on the way there.
"""

from __future__ import annotations

import logging
import re
from pathlib import Path
from typing import TYPE_CHECKING

import zjh

if TYPE_CHECKING:
    from mkdocs.config.defaults import MkDocsConfig

PINNED = Path(__file__).resolve().parents[2] / "tests" / "public_interface.txt"


def on_post_build(config: MkDocsConfig) -> None:
    html = Path(config.site_dir, "docs", "reference.html").read_text("utf-8")
    for name in sorted(public_names() - described_names(html)):
        logging.getLogger("mkdocs.hooks").warning(
            "The reference does not describe %s. Give it a docstring, or a line under its class's "
            "'Attributes:'. A class or a function must also be listed in docs/reference.md.",
            name,
        )


def public_names() -> set[str]:
    members = re.findall(r"^\w+\.\w+", PINNED.read_text("utf-8"), re.M)
    return {f"zjh.{name}" for name in (*zjh.__all__, "pettingzoo_env", *members)}


def described_names(html: str) -> set[str]:
    """The names that have a paragraph under their heading, or in their class's attributes."""
    names = set()
    for name, section in re.findall(r'<h\d id="([\w.]+)"(.*?)(?=<h\d|\Z)', html, re.S):
        if "<p>" in section.partition("<table")[0]:
            names.add(name)
        attributes = section.partition(">Attributes:<")[2].partition("</table>")[0]
        for member, text in re.findall(r"<b><code>(.*?)</code></b>(.*?)</li>", attributes, re.S):
            if "<p>" in text:
                names.add(f"{name}.{re.sub('<.*?>', '', member)}")
    return names
