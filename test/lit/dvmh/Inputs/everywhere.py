"""everywhere.py TARGET,... FILE...: checks a DVMH program on each target against its sequential build.

Every nest with a directive must be launched there, and no other. A mark on the line of its loop names an exception:
  // no device    it runs on threads or ranks only
  // on rank 0    the same for a cluster
"""
import re
import sys
import tempfile
from pathlib import Path

from harness import BIN, build_sequential, run, run_counted
from program import differ_only_by_rounding, place

NEST = re.compile(r"(?:#pragma dvm parallel(?:.*\\\n)*.*|DVM\((?:PARALLEL|COPY\b|COPY_START).*)\n"
                  r"((?:\s*(?:for|DO|FOR)\b.*\n)+)")


def marked_nests(sources):
    """For each, the places of the loops at its head, and their text."""
    for source in sources:
        text = source.read_text()
        for nest in NEST.finditer(text):
            first = text.count("\n", 0, nest.start(1)) + 1
            yield {(source.name, first + i) for i in range(nest[1].count("\n"))}, nest[1]


def counter_for(target, text):
    if "mpi" in target and "// on rank 0" not in text:
        return "cluster"
    return "device" if target == "cuda-sim" and "// no device" not in text else "threads"


def check(targets, sources, scratch):
    flags = ["-O2", f"-I{BIN.parent}/include"]
    expected = run(build_sequential(scratch / "sequential", *flags, "-xc", *sources), cwd=scratch)
    nests = list(marked_nests(sources))
    assert nests
    for target in targets:
        run(BIN / "heddle-cc", "-Wall", "-Wextra", "-Werror", "-fheddle-verify", "-fheddle-dvmh",
            f"-fheddle-target={target}", *sources, "-o", scratch / "parallel", "-lm")
        ranks = {"mpi": 4, "mpi+cuda-sim": 3}.get(target)
        output, loops = run_counted(scratch / "parallel", [], 2 if ranks else 3, "1", ranks)
        assert differ_only_by_rounding(output, expected), f"{target}: expected\n{expected}\nbut got\n{output}"
        for places, text in nests:
            counter = counter_for(target, text)
            assert any(place(loop) in places and loop["launches"][counter] for loop in loops), \
                f"{target}: {min(places)} has no launch under '{counter}'"
        unmarked = {place(loop) for loop in loops}.difference(*(places for places, _ in nests))
        assert not unmarked, f"{target}: {unmarked} have no directive"


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as directory:
        check(sys.argv[1].split(","), [Path(name) for name in sys.argv[2:]], Path(directory))
