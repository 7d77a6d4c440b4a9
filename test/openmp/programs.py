"""Checks an OpenMP program on each target against its build by Clang alone, and against its marks.

The marks are model-labelled, and stand on the line of a loop's keyword, or in Fortran of its directive:
  // launched         it runs on the target
  // ranks | device   it runs on that kind of target
  // team: REASON     it is never launched, and its findings give the reason
"""
import argparse
import json
import re
import tempfile
from pathlib import Path

from harness import build_parallel, build_sequential, run, run_counted
from program import differ_only_by_rounding

# The counter of each target, its own mark, and the ranks to run on.
TARGETS = {"cuda-sim": ("device", "device", None), "mpi": ("cluster", "ranks", 3),
           "mpi+cuda-sim": ("cluster", "ranks", 2)}


def check_marks(source, target, findings, counters):
    counter, own_mark, _ = TARGETS[target]
    faults = [f"a loop of {loop['function']} has no line" for loop in findings if not loop["line"]]
    for number, line in enumerate(source.read_text().splitlines(), 1):
        mark = re.search(r"(?://|!) (launched|ranks|device|team)(?:: (.*))?$", line)
        if not mark:
            continue
        decisions = [made for loop in findings if loop["line"] == number for made in loop["decisions"]]
        is_planned = any(made["runs_on"] == counter and "team, since" not in made["why"] for made in decisions)
        launches = [loop["launches"] for loop in counters if loop["line"] == number]
        has_run = any(counts[counter] for counts in launches)
        if not {"team": decisions and all(f"team, since {mark[2]}" in made["why"] for made in decisions),
                "launched": is_planned and has_run, own_mark: is_planned and has_run}.get(mark[1], True):
            faults.append(f"{source}:{number}: {mark[0]} fails on {target}: {decisions} {launches}")
    assert not faults, "\n".join(faults)


def check(source, targets, scratch):
    flags = ["-O2", "-fopenmp", source]
    expected = run(build_sequential(scratch / "plain", *flags), OMP_NUM_THREADS="3", OMP_WAIT_POLICY="passive")
    report = scratch / "findings.json"
    for target in targets:
        program = build_parallel(scratch / "parallel", f"-fheddle-target={target}", f"-fheddle-report={report}", *flags)
        for force in "01":
            output, counters = run_counted(program, [], 2, force, TARGETS[target][2])
            assert differ_only_by_rounding(output, expected), f"{target}, force {force}:\n{expected}\ngot:\n{output}"
        check_marks(source, target, json.loads(report.read_text())["loops"], counters)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("source", type=Path)
    parser.add_argument("targets", nargs="+", choices=TARGETS)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as directory:
        check(options.source.resolve(), options.targets, Path(directory))


if __name__ == "__main__":
    main()
