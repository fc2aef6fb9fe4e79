"""What a column's name hints at. A hint only tips a decision that the values also support."""

import re

IDENTIFIER = re.compile(r"(?i:(^|[\W_])((hh?|p|u)?id($|[\W_]|code|num|no)|id\d))|[a-z](Id|ID)$")
_KEY = {"seqn", "seq", "serial", "serialno", "key", "rowid", "rownames", "accession"}
SUBJECT = {
    *("subject", "subj", "participant", "patient", "person", "individual", "respondent", "child"),
    *("student", "pupil", "volunteer", "user", "customer", "employee", "worker", "mother", "mom"),
    *("animal", "mouse", "rat", "family", "household", "firm", "company", "school", "plot"),
}
# These often hold several rows too, but where a person ends up can be an effect of x or y.
PLACE = {
    *("site", "centre", "center", "clinic", "hospital", "class", "block", "batch", "unit", "team"),
    *("cluster", "group", "village", "district", "county", "state", "country", "station"),
    *("farm", "store"),
}
ARM = {"treatment", "treat", "trt", "arm", "condition", "cond", "dose"}  # its rows are replicates
TIME = {
    *("t", "time", "timestamp", "date", "year", "yr", "quarter", "season", "month", "week", "day"),
    *("days", "hour", "minute", "second", "period", "wave", "visit", "step"),
}
VISIT = TIME | {"timepoint", "occasion", "session", "round", "term", "trial", "age"}
AMOUNT = {"age", "years", "size", "count", "score", "dose", "weight", "height", "price", "rank"}
YEAR = {"year", "yr"}
NUMBERING = {"id", "no", "nr", "num", "number", "code", "name", "idcode", "idno", "idnum"}
COUNT_OF = re.compile(r"(?i)(no|nr|num|number)(?!ber)[\W_]*[^\W\d_]")  # as in `num_patient`
_CODED = {"code", "zip", "post", "industry", "occupation", "diagnosis", "region"}
_COUNTER = {"row", "record", "obs", "observation", "case", "index", "no", "nr", "num", "number"}


def words(name: str) -> set[str]:
    """Return the words of a name in lower case. `schoolid` and `SchoolNR` both have `school`."""
    parted = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", " ", name)
    parts = re.findall(r"[^\W\d_]+", parted)  # the letters of any script
    return {re.sub(r"(?<=.{3})(id|no|nr|num|code)$", "", part.lower()) for part in parts}


def only_names_a_unit(name: str) -> bool:
    """Whether a name is like `patient` or `record no`, and not like `household income`."""
    found = words(name)
    return bool(found) and found <= SUBJECT | PLACE | _COUNTER


def is_named_like_a_key(name: str) -> bool:
    """Whether a name is like `order_id` or `serial number`, and not like `key length`."""
    rest = words(name) - NUMBERING
    return bool(IDENTIFIER.search(name)) or (bool(rest) and rest <= _KEY)


def is_named_like_arms(name: str) -> bool:
    """Whether a name is like `condition` or `arm_id`, and not like `treatment centre`."""
    rest = words(name) - NUMBERING
    return bool(rest) and rest <= ARM


def hints_at_labels(name: str) -> bool:
    """Whether a name is like `ward_id` or `clinic`, so that its numbers are probably names."""
    return bool(IDENTIFIER.search(name)) or only_names_a_unit(name)


def hints_at_codes(name: str) -> bool:
    """Whether a name is like `clinic` or `zip`, whose numbers need not be counted off."""
    return hints_at_labels(name) or bool(_CODED & words(name))


def hints_at_structure(name: str) -> bool:
    """Whether a column of numbers may be the group or the time, by its name alone."""
    return hints_at_labels(name) or bool(VISIT & words(name))
