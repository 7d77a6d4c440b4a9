"""The parts `programs` and `scaling`: whole programs at their large sizes, against sequential Clang."""
import statistics
from argparse import Namespace
from functools import cache, partial

from .children import Limit, Outcome, command_of, compare, execute, execute_counted
from .entries import Entry
from .tables import Row, Tables, attempt


@cache
def fastest(entry: Entry, build: str, threads: int, runs: int, limit: Limit) -> Outcome:
    """The best of some runs, each of which must print what Clang's build does. Both parts share the results."""
    command, variables = command_of(entry, build), {"OMP_NUM_THREADS": str(threads)}
    outcomes = [execute_counted(entry, command, limit, **variables) if build == "heddle"
                else execute(command, limit, **variables) for _ in range(runs)]
    if build != "clang":
        for outcome in outcomes:
            compare(entry, fastest(entry, "clang", 1, runs, limit).output, outcome.output)
    return min(outcomes, key=lambda outcome: outcome.seconds)


def time_targets(entry: Entry, options: Namespace) -> Row:
    target, threads, clang = (fastest(entry, build, count, options.runs or 1, options.limit) for build, count in
                              [("heddle", options.threads), ("threads", options.threads), ("clang", 1)])
    return {"clang s": clang.seconds, "threads s": threads.seconds, "target s": target.seconds,
            "threads x": clang.seconds / threads.seconds, "target x": clang.seconds / target.seconds,
            "launches": target.launches, "MB to": target.to_device / 1e6, "MB from": target.from_device / 1e6}


def time_counts(entry: Entry, counts: list[int], options: Namespace) -> Row:
    clang = fastest(entry, "clang", 1, options.runs or 1, options.limit).seconds
    return {"clang s": clang, **{str(count): clang / fastest(entry, "threads", count, options.runs or 1,
                                                             options.limit).seconds for count in counts}}


def add_means(tables: Tables, keys: list[str]) -> None:
    if rows := tables.passed():
        tables.add({"name": "geometric mean", **{key: statistics.geometric_mean(r[key] for r in rows) for key in keys}})


def run_programs(entries: list[Entry], options: Namespace, tables: Tables) -> None:
    tables.start("programs", {**dict.fromkeys(["clang s", "threads s", "target s", "threads x", "target x"], ".2f"),
                              "launches": "d", "MB to": ".1f", "MB from": ".1f"})
    for entry in entries:
        tables.add(attempt(partial(time_targets, options=options), entry))
    add_means(tables, ["threads x", "target x"])


def run_scaling(entries: list[Entry], options: Namespace, tables: Tables) -> None:
    counts = sorted({options.threads, *(2**power for power in range(options.threads.bit_length()))})
    tables.start("scaling", dict.fromkeys(["clang s", *map(str, counts)], ".2f"))
    for entry in entries:
        tables.add(attempt(partial(time_counts, counts=counts, options=options), entry))
    add_means(tables, [str(count) for count in counts])
