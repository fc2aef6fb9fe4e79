"""The manual's links lead somewhere, and its examples print what it shows."""

import doctest
import re
import shlex
import shutil
from itertools import zip_longest
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
from markdown_it import MarkdownIt

from whichway.cli import main

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "config/README.md", *sorted(ROOT.glob("docs/**/*.md"))]


def page_name(page):
    return str(page.relative_to(ROOT))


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


@pytest.mark.parametrize("page", PAGES, ids=page_name)
def test_links_and_their_anchors_resolve(page):
    broken = [
        f"{target}#{anchor}"
        for target, anchor in links(page)
        if not target.exists() or (anchor and anchor not in anchors(target))
    ]
    assert broken == []


def test_the_readme_links_to_every_page():
    assert {page.resolve() for page in PAGES[1:]} <= {target for target, _ in links(PAGES[0])}


def examples(page):
    """Yield the language, the code and the shown output of each example for one's own table.

    The workflow's commands are left to `tests/workflow`.
    """
    blocks = [token for token in parse(page) if token.type == "fence"]
    for block, after in zip_longest(blocks, blocks[1:]):
        is_command = block.info == "sh" and block.content.startswith(("whichway ", "python -c"))
        if is_command or block.info == "python":
            shown = after.content if after and after.info == "text" else "..."
            yield block.info, block.content, shown


def run_commands(script, names):
    for line in script.replace("\\\n", " ").splitlines():
        program, *words = shlex.split(line, comments=True)
        if program == "python":
            exec(words[1], names)
        else:
            assert main(words) == 0, line


def shows(output, shown):
    """Lines may break elsewhere, and `...` stands for any text."""
    flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
    return doctest.OutputChecker().check_output(shown.strip(), output.strip(), flags)


@pytest.mark.parametrize("page", [page for page in PAGES if any(examples(page))], ids=page_name)
def test_examples_run_and_print_what_the_page_shows(page, tmp_path, monkeypatch, capsys):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    names = {}
    for language, code, shown in examples(page):
        if language == "python":
            exec(code, names)
        else:
            run_commands(code, names)
        output = capsys.readouterr().out
        assert shows(output, shown), f"{code}\nprinted\n{output}"


@pytest.mark.parametrize("page", PAGES, ids=page_name)
def test_every_shown_output_belongs_to_an_example(page):
    """Or it would go unchecked. Formulas and file formats are in blocks with no language."""
    outputs = [token.content for token in parse(page) if token.info == "text"]
    assert outputs == [shown for _, _, shown in examples(page) if shown != "..."]


def test_another_figure_is_not_what_the_page_shows():
    assert shows("score +4.09\nrows  300\nnotes none", "score +4.09\n...\nnotes\n none")
    assert not shows("score +4.10\nrows  300", "score +4.09\n...")


@pytest.mark.parametrize("page", PAGES, ids=page_name)
def test_the_scripts_that_a_page_names_exist(page):
    named = re.findall(r"benchmarks/\w+\.py", page.read_text(encoding="utf-8"))
    assert [name for name in named if not (ROOT / name).exists()] == []
