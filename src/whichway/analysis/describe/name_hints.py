"""What a column's name hints at. A hint only tips a decision that the values also support."""

import re

IDENTIFIER = re.compile(r"(?i:(^|[\W_])(hh?|p|u)?id($|[\W_\d]|code|num|no))|[a-z](Id|ID)$")
SUBJECT = {
    *("subject", "subj", "participant", "patient", "person", "individual", "respondent", "child"),
    *("student", "animal", "mouse", "rat", "family", "household", "firm", "company", "school"),
    *("class", "site", "centre", "center", "clinic", "hospital", "plot", "block", "batch", "unit"),
    *("cluster", "group", "village", "district", "county", "state", "country", "station"),
    *("mother", "mom", "farm", "store", "team"),
}
ARM = {"treatment", "treat", "trt", "arm", "condition", "dose"}  # whose rows are its replicates
_COUNTER = {"row", "record", "obs", "observation", "case", "index", "no", "nr", "num", "number"}
TIME = {
    *("t", "time", "timestamp", "date", "year", "yr", "quarter", "season", "month", "week", "day"),
    *("days", "hour", "minute", "second", "period", "wave", "visit", "step"),
}
YEAR = {"year", "yr"}


def words(name: str) -> set[str]:
    """Return the words of a name in lower case. `schoolid` and `SchoolNR` both have `school`."""
    parts = re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", name)
    return {re.sub(r"(?<=.{3})(id|no|nr|num|code)$", "", part.lower()) for part in parts}


def only_names_a_unit(name: str) -> bool:
    """Whether a name is like `patient` or `record no`, and not like `household income`."""
    return set() < words(name) <= SUBJECT | _COUNTER
