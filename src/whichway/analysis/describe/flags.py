"""The flags of `whichway describe`."""

from typing import Any

from whichway.analysis.flags import file_command

_DESCRIBE = """\
the result:
  Each column's kind, values and missing cells, the group and the time, and the reason for
  each decision. Every other command starts from these. What is doubtful comes first, with
  the flag that settles it.

example:
  whichway describe survey.sav --missing income=-1"""


def add_describe(commands: Any) -> None:
    parser = file_command(commands, "describe", "Show how a table is understood.", _DESCRIBE)
    parser.add_argument("--json", action="store_true", help="print the result as JSON")
