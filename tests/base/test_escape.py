import html
import io

import matplotlib
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from matplotlib.figure import Figure

from whichway.base.escape import csv_text, latex_text, markdown_text, plot_text

MARKDOWN = MarkdownIt("commonmark").enable(["table", "strikethrough"])


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1+1", "@SUM(A1)", "\tx", " =1", "\n=1"])
def test_a_formula_becomes_text_in_a_spreadsheet(text):
    assert csv_text(text) == "'" + text


@pytest.mark.parametrize("text", ["", "x->y", "50%", "a = b"])
def test_other_cells_are_left_alone(text):
    assert csv_text(text) == text


@settings(derandomize=True, database=None, deadline=None, max_examples=300)
@given(st.text("a1 \n\\`*_[]()<>&;:|$~#!.+-=", min_size=1).filter(str.strip))
@example("<b>a</b> &amp; [link](x) ![picture](x) **bold** _a_ a_b_c ~~gone~~")
@example("---")
@example("1. item")
@example("[name]: target")
def test_markdown_shows_the_text_itself(text):
    escaped, shown = markdown_text(text), html.escape(" ".join(text.split()))
    assert MARKDOWN.render(escaped) == f"<p>{shown}</p>\n"
    assert MARKDOWN.render(f"- {escaped}") == f"<ul>\n<li>{shown}</li>\n</ul>\n"
    assert f"<td>{shown}</td>" in MARKDOWN.render(f"| a |\n| - |\n| {escaped} |")


def test_an_interval_stays_readable_in_markdown():
    assert markdown_text("-1.5 [-2.0, +0.3]") == "-1.5 [-2.0, +0.3]"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("$a_b$ 50%", r"\$a\_b\$ 50\%"),
        ("<b>", r"\textless{}b\textgreater{}"),
        ("\\input{x}\n\n&", r"{\textbackslash}input\{x\} \&"),
        ("Tu\u0308bingen χ²", r"Tübingen \ensuremath{\chi}²"),
        ("--cores", "-{}-cores"),
        ("温", "{[}U+6E29{]}"),
    ],
)
def test_latex(text, expected):
    assert latex_text(text) == expected


@pytest.mark.parametrize("text", ["$a_b$", r"$\frac$", r"\$ and $"])
def test_a_plot_draws_dollars_and_not_a_formula(text):
    figure, svg = Figure(), io.StringIO()
    figure.text(0, 0, plot_text(text))
    with matplotlib.rc_context({"svg.fonttype": "none"}):
        figure.savefig(svg, format="svg")
    assert f">{text}</text>" in svg.getvalue()


def test_a_legend_keeps_a_name_that_starts_with_an_underscore():
    axes = Figure().subplots()
    axes.plot([0, 1], label=plot_text("_mine"))
    assert axes.get_legend_handles_labels()[1][0].endswith("_mine")
