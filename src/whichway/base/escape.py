"""Keep a user's text as text. Each function makes it inert in one kind of output."""

import re
import unicodedata

# A spreadsheet runs a cell that starts with one of these, even after spaces or a line break.
_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r]")
# Left alone, as Markdown gives them no meaning: brackets that make no link, and _ inside a word.
_MARKUP = re.compile(r"[\\`*|$~#]|^\[|\](?=[(\[:])|(?<![^\W_])_|_(?![^\W_])")
_LIST_OR_RULE = re.compile(r"^(\d*)([-+]|(?<=\d)[.)])(?=[ -]|$)")
# pylatexenc knows many more characters, but its macros for them need further packages or fonts.
_LATEX_MACROS = "#$%&_{}\\~^–—‘’“”…€−→←≤≥√αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΦΨΩ"
_LATEX_SPECIAL_CASES = {
    **{char: "{" + char + "}" for char in "[]*"},  # after \\ or \item they would be an argument
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "/": r"\slash{}",  # lets a long address break across lines
    "`": r"\textasciigrave{}",
}
_LATIN_UNKNOWN_TO_LATEX = "ĦħĸĿŀŉŦŧſ"


def printable(text: str) -> str:
    """For a terminal: on one line, and with no character that it would obey."""
    return "".join(
        ascii(char)[1:-1]
        if unicodedata.category(char) in ("Cc", "Cs", "Zl", "Zp") or "\u202a" <= char <= "\u202e"
        else char
        for char in text
    )


def csv_text(text: str) -> str:
    """For a text cell: an apostrophe before whatever a spreadsheet would run as a formula."""
    return f"'{text}" if _FORMULA.match(text) else text


def markdown_text(text: str) -> str:
    """For a table cell, a paragraph or a list item, on one line."""
    escaped = _MARKUP.sub(r"\\\g<0>", _one_line(text))
    escaped = re.sub(r"&(?! )", "&amp;", escaped).replace("<", "&lt;").replace(">", "&gt;")
    return _LIST_OR_RULE.sub(r"\1\\\2", escaped)


def latex_text(text: str) -> str:
    """For pdfLaTeX with T1 fonts. A character that they lack appears as its code point."""
    escaped = "".join(map(_latex_character, _one_line(unicodedata.normalize("NFC", text))))
    return re.sub("-(?=-)", "-{}", escaped)  # or the two hyphens of a flag would join into a dash


def plot_text(text: str) -> str:
    """For a matplotlib label, where `$` opens a formula and a first `_` hides a legend's entry."""
    escaped = _one_line(text).replace("$", r"\$")
    return f"\N{ZERO WIDTH SPACE}{escaped}" if escaped.startswith("_") else escaped


def _one_line(text: str) -> str:
    visible = "".join(" " if unicodedata.category(char) == "Cc" else char for char in text)
    return " ".join(visible.split())


def _latex_character(char: str) -> str:
    from pylatexenc.latexencode import unicode_to_latex

    if char in _LATEX_MACROS:
        return unicode_to_latex(char)
    if char <= "\u017f" and char not in _LATIN_UNKNOWN_TO_LATEX:
        return _LATEX_SPECIAL_CASES.get(char, char)
    return f"{{[}}U+{ord(char):04X}{{]}}"
