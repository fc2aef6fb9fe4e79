"""`auto`: its components, and the rule that combines them."""

from dataclasses import replace

from whichway.engines.gplvm.settings import Settings
from whichway.methods.auto.combination import combine
from whichway.methods.auto.preprocessing import preprocess
from whichway.methods.contract import Component, Ensemble, Scorer, lazy
from whichway.methods.gplvm import GPLVM

_PREPROCESSING_VERSION = 2
_COMBINATION_VERSION = 0  # raising it refits no component
_EXAMINE = lazy("methods.auto.residuals:examine")
_RESIDUALS = Scorer(name="auto-residuals", label="", assumes="", version=0, score=_EXAMINE)


def components(settings: Settings) -> dict[str, Component]:
    return {
        "gplvm": replace(
            GPLVM,
            name="auto",  # of the folder that holds these fits
            version=int(GPLVM.version) + _PREPROCESSING_VERSION,
            settings=settings,
            preprocess=lambda pair, settings, run: preprocess(pair, run.seed),
        ),
        "residuals": _RESIDUALS,
    }


AUTO = Ensemble(
    name="auto",
    label="Auto",
    assumes="no hidden common cause; copes with ties, outliers and skew, and may find no direction",
    version=_COMBINATION_VERSION
    + sum(int(each.version) for each in components(Settings()).values()),
    settings=Settings(),
    gpu=True,
    build=components,
    rule=combine,
)
