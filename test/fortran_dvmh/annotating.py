"""Annotates Fortran programs in each model, compiles them again and compares them with their sequential builds.

A comment `openmp: WORDS`, `dvmh: WORDS` or `both: WORDS` says that the next loop's directives have those words. With
`not` before them, they are in the reason why it has none.
"""
import json
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from annotation.round_trip import check_only_lines_added, check_output
from harness import BIN, FLANG, run, run_counted

MARK = re.compile(r"(?:C| *!) +(openmp|dvmh|both): (not ?)?(.*)")
LOOP = re.compile(r"[\s\d]*(\w+: )?do ", re.IGNORECASE)
CONTINUATION = re.compile(r"&?\s*\n\s*!(\$omp|dvm\$)&", re.IGNORECASE)


def marks_of(lines, model):
    """Whether the loop is to be left alone, the words, and the indices of the mark's line and the loop's."""
    for index, line in enumerate(lines):
        mark = MARK.fullmatch(line)
        if mark and mark[1] in (model, "both"):
            yield bool(mark[2]), mark[3], index, next(i for i in range(index, len(lines)) if LOOP.match(lines[i]))


def check_marks(model, original, annotated, result):
    reasons = {loop["line"]: loop["reason"] for loop in result["left_alone"]}
    lines = annotated.read_text().splitlines()
    faults = []
    for (is_left, words, _, loop), (_, _, first, end) in zip(marks_of(original.read_text().splitlines(), model),
                                                             marks_of(lines, model)):
        added = CONTINUATION.sub(" ", "\n".join(line for line in lines[first:end] if not MARK.fullmatch(line)))
        if (loop + 1 in reasons) != is_left or words not in reasons.get(loop + 1, added):
            faults.append(f"{original.name}:{loop + 1}: {model}: no '{words}' in: {reasons.get(loop + 1, added)}")
    assert not faults, "\n".join(faults)


def check_openmp(source, expected):
    run(FLANG, "-w", "-O1", "-fopenmp", source, "-o", "openmp", cwd=source.parent)
    done = subprocess.run(["./openmp"], cwd=source.parent, capture_output=True, text=True, timeout=60, check=True,
                          env={"OMP_NUM_THREADS": "3", "OMP_DISPLAY_AFFINITY": "true", "OMP_WAIT_POLICY": "passive",
                               "OMP_AFFINITY_FORMAT": "team of %N"})
    check_output(re.sub(r"team of \d+\n", "", done.stdout), expected, "with OpenMP, it")
    assert "team of 3" in done.stdout + done.stderr


def check_dvmh(source, expected):
    run(BIN / "heddle-fc", "-O2", "-fheddle-verify", "-fheddle-dvmh=marked", source, "-o", "dvmh", cwd=source.parent)
    output, loops = run_counted(source.parent / "dvmh", [], 3, "1")
    check_output(output, expected, "with DVMH, it")
    assert any(loop["launches"]["threads"] for loop in loops)


def round_trip(original, scratch):
    run(FLANG, "-w", original, "-o", "sequential", cwd=scratch)
    expected = run(scratch / "sequential")
    for model, check in ("openmp", check_openmp), ("dvmh", check_dvmh):
        def annotate(source, *output):
            return run(BIN / "heddle", "annotate", f"--model={model}", *output, source, HEDDLE_FORCE="1")
        annotated = scratch / model / original.name
        annotate(original, "-o", annotated.parent)
        check_only_lines_added(original, annotated)
        check_marks(model, original, annotated, json.loads(annotate(original, "--json")))
        assert not annotate(annotated, "--diff"), "a second run changes it again"
        check(annotated, expected)
        shutil.rmtree(annotated.parent)


if __name__ == "__main__":
    for name in sys.argv[1:]:
        with tempfile.TemporaryDirectory() as folder:
            round_trip(Path(name).resolve(), Path(folder))
