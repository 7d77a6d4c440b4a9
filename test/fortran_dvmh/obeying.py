"""obeying.py FILE TARGET...: each `parallel` nest must be launched on each target, and print as before."""
import sys
import tempfile
from pathlib import Path

from annotation.round_trip import COUNTED_AS, check_output
from harness import build_parallel, build_sequential, run, run_counted


def check(source, targets, scratch):
    expected = run(build_sequential(scratch / "sequential", source))
    heads = {number + 1 for number, line in enumerate(source.read_text().splitlines(), 1) if "!dvm$ parallel" in line}
    assert heads
    for target in targets:
        program = build_parallel(scratch / target, "-O2", "-fheddle-dvmh", f"-fheddle-target={target}", source)
        output, loops = run_counted(program, [], 2, "1", 4 if target == "mpi" else None)
        check_output(output, expected, target)
        missing = heads - {loop["line"] for loop in loops if loop["launches"][COUNTED_AS[target]]}
        assert not missing, f"{target}: the nests at lines {sorted(missing)} are not launched there"


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        check(Path(sys.argv[1]).resolve(), sys.argv[2:], Path(folder))
