import subprocess
import sys

import pytest
from matplotlib.text import Text

from whichway.replication.report.catalogue import FIGURES, TABLES

OWN_NAME = r"=1+1 $\a_b$ <b> 50%"
FIGURES_OF_SCORES = [name for name in FIGURES if not name.startswith("figure")]


@pytest.fixture(scope="module")
def empty(scored, study_of):
    return study_of(scored("ce-tueb", "gplvm", []), not_run={"ce-tueb": "No files."})


@pytest.fixture(scope="module", params=["all failed", "own names"])
def awkward(request, scored, study_of):
    if request.param == "own names":
        return study_of(
            *(scored(OWN_NAME, name, [1], pair=OWN_NAME) for name in (OWN_NAME, "gplvm"))
        )
    methods = ("gplvm", "gp", "mcm1", "auto")
    return study_of(*(scored("ce-tueb", method, [1, 1], failed=(1, 2)) for method in methods))


def test_reading_the_catalogue_imports_nothing_heavy():
    code = "import sys, whichway.replication.report.catalogue; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"pandas", "matplotlib", "jax"} & set(modules)


@pytest.mark.parametrize("name", TABLES)
def test_a_table_without_scores_says_not_run(name, empty):
    table = TABLES[name].build(empty)
    assert all(
        "not run" in text for text in (table.to_csv(), table.to_markdown(), table.to_latex())
    )


@pytest.mark.parametrize("name", FIGURES_OF_SCORES)
def test_a_figure_without_scores_says_not_run(name, empty):
    texts = FIGURES[name].build(empty).findobj(Text)
    assert any("not run" in text.get_text().lower() for text in texts)


@pytest.mark.parametrize("name", TABLES)
def test_a_table_copes_with_an_awkward_study(name, awkward):
    table = TABLES[name].build(awkward)
    assert "nan" not in table.to_markdown().lower().replace("provenance", "")
    assert "<b>" not in table.to_markdown().lower()
    assert "50%" not in table.to_latex()
    assert ",=1" not in table.to_csv().replace("\n", ",")


@pytest.mark.parametrize("name", FIGURES_OF_SCORES)
def test_a_figure_copes_with_an_awkward_study(name, awkward):
    figure = FIGURES[name].build(awkward)
    figure.draw_without_rendering()  # a name read as a formula would raise here
    assert any(text.get_text() for text in figure.findobj(Text))
