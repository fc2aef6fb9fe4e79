"""An answer as a headline over labelled facts, for a terminal or a notebook."""

import html
import textwrap

from whichway.base.escape import printable

_WIDTH = 88


def facts_as_text(headline: str, facts: list[tuple[str, str]]) -> str:
    lines = [printable(headline), ""]
    for label, value in facts:
        lines += textwrap.wrap(
            printable(value),
            _WIDTH,
            initial_indent=f"{label:<10}",
            subsequent_indent=" " * 12,
            break_long_words=False,
            break_on_hyphens=False,
        )
    return "\n".join(lines)


def facts_as_html(headline: str, facts: list[tuple[str, str]]) -> str:
    left = 'style="text-align:left;vertical-align:top"'
    rows = "".join(
        f"<tr><th {left}>{label}</th><td {left}>{html.escape(value)}</td></tr>"
        for label, value in facts
    )
    # The classes keep a notebook from typesetting a name such as $a_b$.
    return (
        '<div class="tex2jax_ignore mathjax_ignore">'
        f"<p><strong>{html.escape(headline)}</strong></p><table>{rows}</table></div>"
    )
