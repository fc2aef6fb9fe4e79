"""From a study's scores to the margins that the metrics take."""

import pandas as pd

from whichway.replication.report.measures.metrics import auc

VARIANT_PREFIX = "variant:"  # a diagnostics column with this prefix holds another score
BEST = "best"  # stands for the variant with the highest AUC on a data set
_STRESS_SUITE = "stress"  # it asks when to give no direction, and has a table of its own


def with_margins(scores: pd.DataFrame) -> pd.DataFrame:
    """The pairs that have a direction, with `margin`, `failed` and `variant` ("" unless given).

    Rows are sorted, so that a seeded interval does not depend on the order of the jobs.
    """
    rows = scores[(scores["truth"] != 0) & (scores["dataset"] != _STRESS_SUITE)]
    failed = rows["status"] != "ok"
    return rows.assign(
        pair=rows["pair"].astype(str),
        variant=rows.get("variant", ""),
        failed=failed,
        margin=(rows["score"] * rows["truth"]).astype(float).where(~failed, 0.0),
    ).sort_values("pair", kind="stable", key=lambda names: names.str.zfill(12), ignore_index=True)


def with_variants(margins: pd.DataFrame) -> pd.DataFrame:
    """`margins`, then the rows again for each of their methods' variants and for the `BEST` one.

    The rows of the best variant name it in `chosen`.
    """
    columns = [column for column in margins if column.startswith(VARIANT_PREFIX)]
    frames = [margins.assign(chosen="")]
    for _, rows in frames[0].groupby(["method", "dataset"], sort=False):
        variants = [
            rows.assign(
                variant=column.removeprefix(VARIANT_PREFIX),
                margin=(rows[column].astype(float) * rows["truth"]).fillna(0.0),
            )
            for column in columns
            if rows[column].notna().any()
        ]
        if variants:
            best = max(variants, key=lambda each: float(auc(each["margin"])))
            frames += [*variants, best.assign(chosen=best["variant"], variant=BEST)]
    return pd.concat(frames, ignore_index=True)
