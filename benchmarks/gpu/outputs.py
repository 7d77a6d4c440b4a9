"""The parts `outputs` and `sanitizer`: small programs with launches forced, against their sequential output."""
import tempfile
from argparse import Namespace
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Callable

from .children import Failure, Limit, command_of, compare, execute_counted
from .entries import Entry
from .tables import Row, Tables, attempt


def check(entry: Entry, limit: Limit, wrapper: list[str]) -> Row:
    outcome = execute_counted(entry, [*wrapper, *command_of(entry, "heddle")], limit,
                              HEDDLE_FORCE="1", OMP_NUM_THREADS="2", OMP_WAIT_POLICY="passive")
    compare(entry, (entry.folder / "expected").read_text(), outcome.output)
    return {"seconds": outcome.seconds, "launches": outcome.launches,
            "bytes to device": outcome.to_device, "bytes from device": outcome.from_device}


def sanitize(entry: Entry, limit: Limit, tool: str) -> Row:
    with tempfile.NamedTemporaryFile("r", errors="replace") as log:
        try:
            return check(entry, limit, ["compute-sanitizer", "--tool", tool, "--error-exitcode", "99",
                                        "--require-cuda-init", "no", "--log-file", log.name])
        except Failure as failure:
            raise Failure(f"{str(failure).rstrip()}\n{Path(log.name).read_text(errors='replace')[:800]}")


def check_all(title: str, measure: Callable[[Entry], Row], entries: list[Entry], options: Namespace,
              tables: Tables) -> None:
    formats = {"seconds": ".2f", "launches": "d", "bytes to device": "d", "bytes from device": "d"}
    tables.start(title, formats if options.all else {})
    with ThreadPoolExecutor(options.jobs) as pool:
        for row in pool.map(partial(attempt, measure), entries):
            tables.add(row, quiet=not options.all)
    passed = tables.passed()
    idle = [row["name"] for row in passed if not row["launches"]]
    counters = " or ".join(sorted({entry.counter for entry in entries}))
    print(f"{len(passed)} of {len(entries)} agree; {len(passed) - len(idle)} of them launched on {counters}")
    if idle:
        print("no launches:", *idle)


def run_outputs(entries: list[Entry], options: Namespace, tables: Tables) -> None:
    check_all("outputs", partial(check, limit=options.limit, wrapper=[]), entries, options, tables)


def run_sanitizer(entries: list[Entry], options: Namespace, tables: Tables) -> None:
    for tool in options.tool or ["memcheck"]:
        check_all(tool, partial(sanitize, limit=options.limit, tool=tool), entries, options, tables)
