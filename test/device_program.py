"""Checks one program on the simulated device against its sequential build. A `// hot` loop must run there."""
import json
import sys
import tempfile
from pathlib import Path

from harness import DEVICE_WAYS, build_parallel, build_sequential, run, run_counted
from program import check_marks, differ_only_by_rounding, place, read_program


def check(path, scratch):
    sources, flags, arguments = read_program(path)
    expected = run(build_sequential(scratch / "sequential", *flags, *sources), *arguments, cwd=scratch)
    report = scratch / "findings.json"
    for hoisting, ways in ("calls", DEVICE_WAYS), ("off", DEVICE_WAYS[:1]):
        parallel = build_parallel(scratch / "parallel", "-fheddle-target=cuda-sim", f"-fheddle-hoist={hoisting}",
                                  f"-fheddle-report={report}", *flags, *sources)
        runs = [run_counted(parallel, arguments, 2, "1", **variables) for variables in ways]
        for variables, (output, _) in zip(ways, runs):
            assert differ_only_by_rounding(output, expected), f"{hoisting}, {variables}:\n{expected}\ngot:\n{output}"
        loops = json.loads(report.read_text())["loops"]
        offloaded = {place(loop) for loop in runs[0][1] if loop["launches"]["device"]}
        assert bool(offloaded) == any("region" in loop for loop in loops), "the findings and the counters disagree"
        if path.parent.name == "programs":
            check_marks(sources, loops, offloaded)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as directory:
        check(Path(sys.argv[1]).resolve(), Path(directory))
