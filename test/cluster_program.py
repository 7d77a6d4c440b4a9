"""Checks one program on several ranks against its sequential build. A benchmark's `// hot` loops must run there."""
import json
import sys
import tempfile
from pathlib import Path

from harness import build_parallel, build_sequential, run, run_counted
from program import check_marks, differ_only_by_rounding, place, read_program

WAYS = {"mpi": [{"ranks": 3, "HEDDLE_WEIGHTS": "0,3,1"}, {"ranks": 4, "HEDDLE_GRID": "2x2"}],
        "mpi+cuda-sim": [{"ranks": 2}]}


def check(path, scratch):
    sources, flags, arguments = read_program(path)
    expected = run(build_sequential(scratch / "sequential", *flags, *sources), *arguments, cwd=scratch)
    report = scratch / "findings.json"
    for target, ways in WAYS.items():
        parallel = build_parallel(scratch / "parallel", f"-fheddle-target={target}", f"-fheddle-report={report}",
                                  *flags, *sources)
        loops = json.loads(report.read_text())["loops"]
        for way in ways:
            output, counters = run_counted(parallel, arguments, 1, "1", **way)
            assert differ_only_by_rounding(output, expected), f"{target}, {way}:\n{expected}\ngot:\n{output}"
            spread = {place(loop) for loop in counters if loop["launches"]["cluster"]}
            assert bool(spread) == any("region" in loop for loop in loops), "the findings and the counters disagree"
            if path.parent.name == "programs":
                check_marks(sources, loops, spread)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as directory:
        check(Path(sys.argv[1]).resolve(), Path(directory))
