"""Every method by name. To add one, write its module and give it a line here."""

from pkgutil import resolve_name

from whichway.base.errors import unknown_name
from whichway.methods.contract import Method

_METHODS = {
    "auto": "auto.method:AUTO",
    "instant": "instant.method:INSTANT",
    "gplvm": "gplvm.method:GPLVM",
    "gplvm-spread": "gplvm.ties_spread:TIES_SPREAD",
    "gplvm-gpflow": "gplvm.protocols.method:CLOSED_FORM",
    "gplvm-svi": "gplvm.protocols.method:STOCHASTIC",
    "gplvm-svi-code": "gplvm.protocols.method:AUTHORS_CODE",
    "gplvm-polished": "gplvm.protocols.method:POLISHED",
    "gp": "gp:GP",
    "fnm": "mcm.method:FNM",
    "mcm1": "mcm.method:MCM1",
    "mcm2": "mcm.method:MCM2",
    "lingam": "baselines.lingam:LINGAM",
    "anm": "baselines.anm:ANM",
    "pnl": "baselines.pnl:PNL",
    "igci": "baselines.igci:IGCI",
    "reci": "baselines.reci:RECI",
    "sloppy": "baselines.sloppy:SLOPPY",
    "cgnn": "baselines.cgnn:CGNN",
    "gpi": "baselines.gpi:GPI",
    "cdci": "baselines.cdci:CDCI",
    "cds": "baselines.cds:CDS",
    "grci": "baselines.grci:GRCI",
    "distinct": "baselines.distinct:DISTINCT",
}
NAMES = tuple(_METHODS)


def get_method(name: str) -> Method:
    if name not in _METHODS:
        raise unknown_name("method", str(name), NAMES)
    return resolve_name(f"whichway.methods.{_METHODS[name]}")


def module_of(name: str) -> str:
    """Return the module that defines a built-in method, such as "methods.gp"."""
    return "methods." + _METHODS[name].partition(":")[0]
