"""The flags that every command on a file shares. Like each `flags.py`, it imports no library."""

from typing import Any

COLUMNS: dict[str, Any] = {"metavar": "COLUMN", "nargs": "+"}


def file_command(commands: Any, name: str, about: str, epilog: str) -> Any:
    parser = commands.add_parser(name, help=about, description=about, epilog=epilog)
    parser.add_argument(
        "file", metavar="FILE", help="the table, or - for standard input"
    ).required = False
    if name != "describe":
        about = "fixes every random choice (default: 0)"
        parser.add_argument("--seed", metavar="N", type=int, default=0, help=about)
    about = "also print routine notes, such as how labels were coded"
    parser.add_argument("--verbose", action="store_true", help=about)
    rows = parser.add_argument_group("rows that belong together")
    about = (
        "the person, firm or plot of each row, or none; repeat it if several columns name it "
        "together (default: one that evidently is)"
    )
    rows.add_argument("--group", metavar="COLUMN", action="append", help=about)
    about = "the numbers or dates that order the rows, or none for the file's order"
    rows.add_argument("--time", metavar="COLUMN", help=about)
    if name in ("effect", "describe"):
        parser.set_defaults(lags=0)
    else:
        about = "how many steps of each column's past to use (1 with --time)"
        rows.add_argument("--lags", metavar="N", type=int, help=about)
    columns = parser.add_argument_group("what a column holds; repeat a flag for more")
    about = (
        "a code for a missing value, in every column or in one; none keeps every value "
        "(default: evident codes)"
    )
    columns.add_argument("--missing", metavar="[COLUMN=]CODE", action="append", help=about)
    about = "a column whose numbers are names, as of sites"
    columns.add_argument("--nominal", metavar="COLUMN", action="append", help=about)
    about = "a column whose numbers are amounts, and never labels or subjects"
    columns.add_argument("--numeric", metavar="COLUMN", action="append", help=about)
    unclear = parser.add_argument_group("if a message asks for it, or the file is read wrongly")
    about = "if names or labels look garbled: such as cp1251 or shift-jis"
    unclear.add_argument("--encoding", metavar="NAME", help=about)
    unclear.add_argument(
        "--date-format", metavar="FORMAT", help="such as %%d/%%m/%%Y or %%y-%%m-%%d"
    )
    unclear.add_argument("--sep", metavar="MARK", help="comma, semicolon, tab, space, or the mark")
    unclear.add_argument("--decimal", metavar="MARK", choices=(".", ","), help="'.' or ','")
    unclear.add_argument("--sheet", metavar="NAME", help="a workbook's sheet, by name or position")
    unclear.add_argument("--header", metavar="LINE", type=int, help="of the names, or 0 for none")
    return parser
