"""The manual's links lead somewhere."""

import re
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "config/README.md", *sorted(ROOT.glob("docs/**/*.md"))]


def parse(page):
    return MarkdownIt().enable("table").parse(page.read_text(encoding="utf-8"))


def links(page):
    inline = (child for token in parse(page) for child in token.children or ())
    addresses = (token.attrGet("href") or token.attrGet("src") for token in inline)
    found = (urlsplit(unquote(address)) for address in addresses if address)
    return [
        ((page.parent / link.path).resolve() if link.path else page, link.fragment)
        for link in found
        if not link.scheme
    ]


def anchors(page):
    """As GitHub makes them from the headings."""
    tokens = parse(page)
    titles = (tokens[i + 1].content for i, t in enumerate(tokens) if t.type == "heading_open")
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_and_their_anchors_resolve(page):
    broken = [
        f"{target}#{anchor}"
        for target, anchor in links(page)
        if not target.exists() or (anchor and anchor not in anchors(target))
    ]
    assert broken == []


def test_the_readme_links_to_every_page():
    assert {page.resolve() for page in PAGES[1:]} <= {target for target, _ in links(PAGES[0])}
