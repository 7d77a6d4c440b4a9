"""The runner's results: a row for each program, printed as it arrives and kept for JSON."""
import json
import textwrap
from pathlib import Path
from typing import Any, Callable, Optional

from .children import Failure
from .entries import Entry

Row = dict[str, Any]


def attempt(measure: Callable[[Entry], Row], entry: Entry) -> Row:
    """The row of a program. It has the key `failure` if anything went wrong."""
    try:
        return {"name": entry.name, **measure(entry)}
    except (Failure, OSError, KeyError, ValueError) as error:
        return {"name": entry.name, "failure": str(error).rstrip()}


class Tables:
    def __init__(self, json_file: Optional[Path]) -> None:
        self.json_file = json_file
        self.rows: dict[str, list[Row]] = {}
        self.title = ""
        self.formats: dict[str, str] = {}

    def start(self, title: str, formats: dict[str, str]) -> None:
        """Begins a table. `formats` gives each column's key, which is also its heading, and its format."""
        self.title, self.formats = title, formats
        self.rows[title] = []
        print()
        self.print_line(title, list(formats))

    def print_line(self, name: str, cells: list[str], note: str = "") -> None:
        aligned = "".join(cell.rjust(max(len(key), 7) + 2) for key, cell in zip(self.formats, cells))
        print(f"{name:<20}{aligned}  {note}".rstrip(), flush=True)

    def add(self, row: Row, quiet: bool = False) -> None:
        """Records a row. A quiet one is printed only if it failed."""
        self.rows[self.title].append(row)
        if self.json_file:
            self.json_file.write_text(json.dumps(self.rows, indent=1))
        cause, _, details = row.get("failure", "").partition("\n")
        if cause or not quiet:
            cells = [format(row[key], form) if key in row else "" for key, form in self.formats.items()]
            self.print_line(row["name"], cells if any(cells) else [], cause and f"FAILED: {cause}")
        if details:
            print(textwrap.indent(details, "    "), flush=True)

    def passed(self) -> list[Row]:
        return [row for row in self.rows[self.title] if "failure" not in row]

    def failures(self) -> list[str]:
        return [f"{title}/{row['name']}" for title, rows in self.rows.items() for row in rows if "failure" in row]
