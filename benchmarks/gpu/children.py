"""Runs programs under a time limit, and compares what they print."""
import json
import math
import os
import re
import shlex
import signal
import subprocess
import tempfile
import time
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path
from typing import Optional

from .entries import Entry

REAL = re.compile(r"-?\d+(?:\.\d+(?:e[-+]?\d+)?|e[-+]?\d+)")


class Failure(Exception):
    """Ends the work on one program, and no other."""


@dataclass(frozen=True)
class Limit:
    seconds_each: float
    deadline: float = math.inf


@dataclass(frozen=True)
class Outcome:
    seconds: float
    output: str
    launches: int = 0
    to_device: int = 0
    from_device: int = 0


def execute(command: list[str], limit: Limit, folder: Optional[Path] = None, /, **variables: str) -> Outcome:
    """Runs a command, by default in an empty folder. It must succeed in time. The output is stdout, then stderr."""
    start = time.monotonic()
    seconds = min(limit.seconds_each, limit.deadline - start)
    if seconds <= 0:
        raise Failure("not started: the budget is spent")
    with tempfile.TemporaryDirectory() as scratch, subprocess.Popen(
            command, cwd=folder or scratch, env={**os.environ, **variables}, start_new_session=True, errors="replace",
            stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as child:
        try:
            output, errors = child.communicate(timeout=seconds)
        except subprocess.TimeoutExpired:
            os.killpg(child.pid, signal.SIGKILL)
            errors = child.communicate()[1]
            raise Failure(f"{Path(command[0]).name} was stopped after {seconds:.1f} s\n{errors[-1000:]}")
        except KeyboardInterrupt:
            os.killpg(child.pid, signal.SIGKILL)
            raise
        if child.returncode:
            raise Failure(f"{Path(command[0]).name} ended with status {child.returncode}\n{errors[-1000:]}")
        return Outcome(time.monotonic() - start, output + errors)


def command_of(entry: Entry, build: str) -> list[str]:
    return [str(entry.folder / build), *shlex.split(entry.arguments)]


def execute_counted(entry: Entry, command: list[str], limit: Limit, **variables: str) -> Outcome:
    """Runs a build for the entry's target, and reads its counters. The launches are summed over its loops."""
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "stats.json")
        outcome = execute(command, limit, HEDDLE_STATS=str(path), **demand_device(entry), **variables)
        if not path.exists():
            return outcome
        stats = json.loads(path.read_text())
    return Outcome(outcome.seconds, outcome.output, sum(loop["launches"][entry.counter] for loop in stats["loops"]),
                   stats["bytes"]["to_device"], stats["bytes"]["from_device"])


def demand_device(entry: Entry) -> dict[str, str]:
    return {"HEDDLE_DEVICE": "require"} if entry.counter == "device" else {}


def lines_agree(first: str, second: str) -> bool:
    return first == second or REAL.split(first) == REAL.split(second) and all(
        math.isclose(float(a), float(b), rel_tol=1e-6, abs_tol=1e-12)
        for a, b in zip(REAL.findall(first), REAL.findall(second)))


def compare(entry: Entry, expected: str, output: str) -> None:
    """Fails at the first compared line that differs by more than rounding."""
    wanted, got = ([line for line in text.splitlines() if re.search(entry.compared_lines, line)]
                   for text in (expected, output))
    if entry.compared_lines and not wanted:
        raise Failure(f"no line of the sequential output matches {entry.compared_lines}")
    for number, (first, second) in enumerate(zip_longest(wanted, got, fillvalue="(no more lines)"), 1):
        if not lines_agree(first, second):
            raise Failure(f"line {number} differs\nexpected: {first[:200]}\ngot:      {second[:200]}")
