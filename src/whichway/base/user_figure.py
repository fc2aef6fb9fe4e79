"""A figure that carries a person's own words, and that a notebook can show without pyplot."""

import io
import warnings
from functools import cache
from pathlib import Path
from textwrap import wrap

from matplotlib import font_manager
from matplotlib.figure import Figure
from matplotlib.text import Text

from whichway.base.escape import plot_text
from whichway.base.plot_style import figure_style, save_figure

# Tried in turn for a character that DejaVu Sans lacks, such as Chinese, Japanese or Korean.
_FALLBACKS = (
    *("Noto Sans CJK SC", "Noto Sans CJK JP", "WenQuanYi Zen Hei", "Droid Sans Fallback"),
    *("Arial Unicode MS", "Microsoft YaHei", "Yu Gothic", "Malgun Gothic"),
)


class UserFigure(Figure):
    def use_fallback_fonts(self) -> None:
        for text in self.findobj(Text):
            text.set_fontfamily(["DejaVu Sans", *_installed_fallbacks()])

    @figure_style()
    def _repr_png_(self) -> bytes:
        image = io.BytesIO()
        self.savefig(image, format="png", dpi=120)
        return image.getvalue()


def label(text: str, width: int, lines: int = 1) -> str:
    """Inert text, wrapped to `width` characters and cut in the middle if it is too long."""
    room = width * lines
    if len(text) > room:  # names often differ only at their ends
        text = f"{text[: room // 2]}…{text[len(text) - (room - 1) // 2 :]}"
    return "\n".join(map(plot_text, wrap(text, width)))


def save(figure: Figure, path: str | Path) -> None:
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        save_figure(figure, path)
    # matplotlib warns once for each character; one sentence with the remedy is more use.
    messages = {
        "No installed font has some characters of the column names, so they show as boxes; "
        "install a font such as Noto Sans CJK, or rename the columns."
        if "missing from" in str(each.message)
        else str(each.message)
        for each in caught
        if issubclass(each.category, UserWarning)
    }
    for message in sorted(messages):
        warnings.warn(message, stacklevel=2)


@cache
def _installed_fallbacks() -> list[str]:
    installed = set(font_manager.get_font_names())
    return [name for name in _FALLBACKS if name in installed]
