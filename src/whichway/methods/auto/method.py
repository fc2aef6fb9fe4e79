"""`auto`: its components, and the rule that combines them."""

from dataclasses import replace

from whichway.methods.auto.combination import combine
from whichway.methods.auto.preprocessing import preprocess
from whichway.methods.contract import Component, Ensemble
from whichway.methods.gplvm.method import GPLVM
from whichway.methods.gplvm.settings import Settings
from whichway.methods.instant.method import INSTANT

_PREPROCESSING_VERSION = 3
_COMBINATION_VERSION = 4  # raising it refits no component


def components(settings: Settings) -> dict[str, Component]:
    return {
        "gplvm": replace(
            GPLVM,
            name="auto",  # of the folder that holds these fits
            version=int(GPLVM.version) + _PREPROCESSING_VERSION,
            settings=settings,
            any_order=True,
            preprocess=lambda pair, settings, run: preprocess(pair),
        ),
        "instant": INSTANT,
    }


AUTO = Ensemble(
    name="auto",
    label="Auto",
    assumes="no hidden common cause; copes with ratings, ties and skew, and may find no direction",
    version=_COMBINATION_VERSION
    + sum(int(each.version) for each in components(Settings()).values()),
    settings=Settings(),
    gpu=True,
    takes_covariates=True,
    any_order=True,
    build=components,
    rule=combine,
)
