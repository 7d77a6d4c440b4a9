"""Checks one program, a source file or a folder of them, against its sequential build and against its marks.

The marks are model-labelled, and stand on the line of a loop's keyword:
  // expect: VERDICT TRAIT(NAME,...)...   `unproven` means parallel for some inputs, so never without a guard
  // hot                                  it must run on threads, itself or within a loop around it
A line ` * small: ...` in a comment gives the program's arguments. Fortran has `!` for `//` and ` *`.
"""
import json
import math
import re
import sys
import tempfile
from pathlib import Path

from harness import BIN, LANGUAGES, build_parallel, build_sequential, run, run_forced

REAL = re.compile(r"-?\d+(?:\.\d+(?:[eE][-+]?\d+)?|e[-+]?\d+)")


def differ_only_by_rounding(first, second):
    pairs = zip(REAL.findall(first), REAL.findall(second))
    return REAL.split(first) == REAL.split(second) and all(
        math.isclose(float(a), float(b), rel_tol=1e-7, abs_tol=1e-12) for a, b in pairs)


def has_trait(loop, trait, name):
    if trait == "reduction":
        return name in [f"{entry['op']}:{entry['name']}" for entry in loop["reduction"]]
    if trait == "blocker":
        return name in [entry["code"] for entry in loop["blockers"]]
    lists = ["private", "firstprivate", "lastprivate"] if trait == "private" else [trait]
    return any(name in loop[key] for key in lists)


def meets(loop, mark):
    verdict = mark.split()[0]
    if loop["verdict"] == "parallel" and (verdict == "unproven" or "multiple-exits" in mark):
        return bool(loop["guards"])
    return verdict in (loop["verdict"], "unproven") and all(
        has_trait(loop, trait, name.strip())
        for trait, names in re.findall(r"(\w+)\((.*?)\)", mark) for name in names.split(","))


def place(loop):
    return Path(loop["file"]).name, loop["line"]


def check_marks(sources, loops, launched):
    by_id = {loop["id"]: loop for loop in loops}
    by_place = {place(loop): loop for loop in reversed(loops)}
    for source in sources:
        for number, line in enumerate(source.read_text().splitlines(), 1):
            loop = by_place.get((source.name, number))
            expected = re.search("(?://|!) expect: (.*)", line)
            if expected:
                assert meets(loop, expected[1]), f"{source}:{number}: {json.dumps(loop, indent=1)}"
            if line.endswith(("// hot", "! hot")):
                while loop and place(loop) not in launched:
                    loop = by_id.get(loop["parent"])
                assert loop, f"{source}:{number}: the loop was not launched"


def read_program(path):
    """Its sources with modules first, its flags and its arguments."""
    sources = sorted(file for file in path.rglob("*") if file.suffix in LANGUAGES) if path.is_dir() else [path]
    sources.sort(key=lambda source: not re.search("^module ", source.read_text(), re.M))
    given = re.search(r"^(?: \*|!) small:(.*)", "".join(source.read_text() for source in sources), re.M)
    return sources, ["-O2", *{f"-I{header.parent}" for header in path.rglob("*.h")}], given[1].split() if given else []


def check(path, scratch):
    sources, flags, arguments = read_program(path)
    expected = run(build_sequential(scratch / "sequential", *flags, *sources), *arguments, cwd=scratch)

    strict = build_parallel(scratch / "strict", "-fheddle-fp=strict", *flags, *sources)
    assert run_forced(strict, arguments, 3)[0] == expected, "the output under -fheddle-fp=strict differs"

    parallel = build_parallel(scratch / "parallel", *flags, *sources)
    output, threaded = run_forced(parallel, arguments, 2)
    assert differ_only_by_rounding(output, expected), f"expected:\n{expected}\ngot:\n{output}"
    for threads in 1, 3, 8:
        assert run_forced(parallel, arguments, threads)[0] == output, f"the output changes with {threads} threads"

    loops = json.loads(run(BIN / "heddle", "analyze", "--json", *sorted(sources), "--", *flags))["loops"]
    is_planned = any(decision["runs_on"] == "threads" for loop in loops for decision in loop["decisions"])
    assert bool(threaded) == is_planned, "the findings and the counters disagree on whether threads ran"
    check_marks(sources, loops, threaded)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as directory:
        check(Path(sys.argv[1]).resolve(), Path(directory))
