"""The normal, our geoVI and NIFTy's own: the same model, pair and number of samples.

    python benchmarks/mcm_routes.py [--method mcm1] [--rounds 8]

Times are CPU seconds for the causal direction of one generated BCI pair. Our routes are timed
twice, as a first call includes compiling. NIFTy compiles again for every pair.
"""

import argparse
import time

from whichway.base.pair import make_pair
from whichway.methods.registry import get_method
from whichway.methods.terms import Run, Term
from whichway.replication.datasets.simulate import bci


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--method", default="mcm1", choices=["fnm", "mcm1", "mcm2"])
    parser.add_argument("--rounds", type=int, default=8, help="of NIFTy's geoVI")
    parser.add_argument("--samples", type=int, default=16)
    options = parser.parse_args()

    [generated] = bci.generate(1, 300, seed=0)
    pair = make_pair(generated.x, generated.y)
    routes = {
        "dense, first call": {},
        "dense": {},
        "geovi, first call": {"route": "geovi"},
        "geovi": {"route": "geovi"},
        "nifty": {"route": "nifty", "rounds": options.rounds},
    }
    seconds = {}
    for label, changes in routes.items():
        method = get_method(options.method).configured({"samples": options.samples, **changes})
        started = time.process_time()
        [fit] = method.fit([Term(*pair.columns[::-1])], method.settings, Run())
        seconds[label] = time.process_time() - started
        print(
            f"{label:18} {seconds[label]:7.2f} s  ELBO {fit.value:.1f} ± {fit.error:.1f}  "
            f"rounds {fit.arrays['rounds']}  unsolved samples {fit.arrays['unsolved']}  "
            f"converged {fit.converged}",
            *fit.notes,
            flush=True,
        )
    print(f"The dense route is {seconds['nifty'] / seconds['dense']:.0f} times faster.")


if __name__ == "__main__":
    main()
