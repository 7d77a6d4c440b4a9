"""Annotates programs in each model, compiles them again and compares what they print with their sequential builds.

A program is a C file or a folder, with the marks that program.py describes. Each hot loop must get a directive, lie
within a loop that does, or have a reason.
"""
import argparse
import difflib
import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from harness import BIN, CLANG, build_parallel, build_sequential, run, run_counted
from program import differ_only_by_rounding, place, read_program

MODELS = {"openmp": ["--model=openmp"], "dvmh": ["--model=dvmh"], "distributed": ["--model=dvmh", "--distribute"]}
COUNTED_AS = {"threads": "threads", "cuda-sim": "device", "mpi": "cluster"}


def plain(flags):
    return [flag for flag in flags if not flag.startswith("-fheddle")]


def annotate(model, output, sources, flags):
    return run(BIN / "heddle", "annotate", *MODELS[model], output, *sources, "--", *flags, HEDDLE_FORCE="1")


def check_only_lines_added(before, after):
    remaining = iter(after.read_bytes().splitlines(keepends=True))
    assert all(line in remaining for line in before.read_bytes().splitlines(keepends=True)), f"{before} has lost a line"


def check_output(output, expected, what):
    assert differ_only_by_rounding(output, expected), f"{what} prints something else:\n" + "".join(
        difflib.unified_diff(expected.splitlines(True), output.splitlines(True)))


def hot_loops_left(sources, flags, result):
    """The hot loops without a directive, each with its reason."""
    hot = [(source.name, number) for source in sources
           for number, line in enumerate(source.read_text().splitlines(), 1) if line.endswith("// hot")]
    loops = json.loads(run(BIN / "heddle", "analyze", "--json", *sources, "--", *flags))["loops"] if hot else []
    by_id, by_place = {loop["id"]: loop for loop in loops}, {place(loop): loop for loop in reversed(loops)}
    annotated = {place(loop) for loop in result["annotated"]}
    reasons = {place(loop): loop["reason"] for loop in result["left_alone"]}
    for own in hot:
        loop = by_place[own]
        while loop and place(loop) not in annotated:
            loop = by_id.get(loop["parent"])
        if not loop:
            assert reasons.get(own), f"{own} has neither a directive nor a reason"
            yield f"{own[0]}:{own[1]}: {reasons[own]}"


def run_openmp(scratch, sources, flags, arguments, expected):
    """Returns whether both compilers' programs had a team."""
    variables = {"OMP_NUM_THREADS": "3", "OMP_DISPLAY_AFFINITY": "true", "OMP_AFFINITY_FORMAT": "team of %N",
                 "OMP_WAIT_POLICY": "passive"}
    if any(b"omp ordered" in source.read_bytes() for source in sources):
        # GCC's own runtime never yields in these waits, and crawls unless each thread has a core.
        variables["LD_PRELOAD"] = run(CLANG, "-print-file-name=libomp.so").strip()
    teams = []
    for compiler in "gcc", CLANG:
        run(compiler, "-w", "-fopenmp", *plain(flags), *sources, "-o", scratch / "openmp", "-lm")
        done = subprocess.run([scratch / "openmp", *arguments], cwd=scratch, capture_output=True, text=True,
                              timeout=60, env=variables)
        assert not done.returncode, f"with {compiler}, it ends with status {done.returncode}"
        lines = [line for line in done.stdout.splitlines(True) if not line.startswith("team of ")]
        check_output("".join(lines), expected, f"with {compiler}, it")
        teams.append("team of 3" in done.stdout + done.stderr)
    return all(teams)


def run_dvmh(scratch, sources, flags, arguments, expected, target):
    """Returns whether a loop ran on the target, or on threads if no region may use the device."""
    check_output(run(build_sequential(scratch / "plain", *plain(flags), *sources), *arguments, cwd=scratch),
                 expected, "without its directives, it")
    program = build_parallel(scratch / "dvmh", "-fheddle-dvmh", f"-fheddle-target={target}", *flags, *sources)
    output, loops = run_counted(program, arguments, 1 if target == "mpi" else 3, "1", 3 if target == "mpi" else None)
    check_output(output, expected, f"on {target}, it")
    text = b"".join(source.read_bytes() for source in sources)
    stays_on_host = target == "cuda-sim" and text.count(b"dvm region") == text.count(b"dvm region targets(HOST)")
    return any(loop["launches"][COUNTED_AS["threads" if stays_on_host else target]] for loop in loops)


def round_trip(path, model, target, scratch, more_flags=()):
    """Returns what `heddle annotate --json` says."""
    originals = read_program(path)[0]
    copy = Path((shutil.copytree if path.is_dir() else shutil.copy)(path, scratch / path.name))
    sources, flags, arguments = read_program(copy)
    flags += more_flags
    expected = run(build_sequential(scratch / "sequential", *plain(flags), *sources), *arguments, cwd=scratch)
    result = json.loads(annotate(model, "--json", sources, flags))
    left = list(hot_loops_left(sources, flags, result))
    annotate(model, "--in-place", sources, flags)
    for before, after in zip(originals, sources):
        check_only_lines_added(before, after)
    assert not annotate(model, "--diff", sources, flags), "a second run changes it again"
    in_parallel = run_openmp(scratch, sources, flags, arguments, expected) if model == "openmp" else run_dvmh(
        scratch, sources, flags, arguments, expected, target)
    had_directives = any(loop["verdict"] == "annotated" for loop in result["left_alone"])
    assert in_parallel or not result["annotated"], "it has got directives, and none ran in parallel"
    assert result["annotated"] or had_directives or not in_parallel, "it ran in parallel without a directive"
    arrays = f", {len(result['distributed'])} arrays distributed" if "distributed" in result else ""
    print(f"{path.name}, {model}: {len(result['annotated'])} loops{arrays}", *left, sep="\n    ", flush=True)
    return result


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--model", action="append", choices=MODELS)
    parser.add_argument("--target", default="threads", choices=COUNTED_AS)
    parser.add_argument("programs", nargs="+", type=Path)
    options = parser.parse_args()
    failures, annotated = 0, 0
    for path in options.programs:
        for model in options.model or MODELS:
            with tempfile.TemporaryDirectory() as scratch:
                try:
                    annotated += len(round_trip(path.resolve(), model, options.target, Path(scratch))["annotated"])
                except (AssertionError, subprocess.SubprocessError) as error:
                    failures += 1
                    print(f"{path.name}, {model}: FAILED: {error}", flush=True)
    return failures or not annotated


if __name__ == "__main__":
    sys.exit(main())
