"""Arrays cross between host and device at most once each way, whatever the number of steps."""
import json
import tempfile
from pathlib import Path

from harness import build_parallel, run_counted
from program import read_program

PROGRAMS = Path(__file__).resolve().parent.parent / "benchmarks/programs"
# The arguments for few steps and for many, and the bytes of all arrays.
CASES = {"jacobi2d.c": ("40 5 0", "40 450 0", 3 * 8 * 42 * 42),
         "adi3d.c": ("12 10 9 2", "12 10 9 30", 8 * (3 * 12 * 10 * 9 + 4 * 10)),
         "heat_project": ("30 20 3", "30 20 40", 3 * 8 * 32 * 22)}


def traffic(program, arguments):
    _, loops = run_counted(program, arguments.split(), 2, "1")
    assert any(loop["launches"]["device"] for loop in loops)
    counted = json.loads(program.with_suffix(".stats").read_text())["bytes"]
    return counted["to_device"], counted["from_device"]


def check(name, scratch):
    few, many, size = CASES[name]
    sources, flags, _ = read_program(PROGRAMS / name)
    hoisted, unhoisted = (build_parallel(scratch / step, "-fheddle-target=cuda-sim", f"-fheddle-hoist={step}", *flags,
                                         *sources) for step in ("calls", "off"))
    counts = traffic(hoisted, many)
    assert counts == traffic(hoisted, few) and max(counts) <= size, f"{name}: {counts} bytes of {size}"
    assert min(traffic(unhoisted, many)) > 10 * size, f"{name}: the counters miss copies"


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as directory:
        for program in CASES:
            check(program, Path(directory))
