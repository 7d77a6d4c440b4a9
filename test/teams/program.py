"""Runs an OpenMP program on ranks, against a plain build on as many threads.

A comment on the line of each region says `spreads`, or `stays:` and words of the reason.
"""
import json
import re
import shutil
import sys
import tempfile
from pathlib import Path

from harness import BIN, CLANG, LOCAL_MPI, run

TCP = {"OMPI_MCA_btl": "self,tcp", "OMPI_MCA_btl_tcp_if_include": "lo"}
# Ranks, threads on each, and the transport.
WAYS = [(2, 1, TCP), (3, 2, {})]
# Heddle's, and the plain one.
COMPILERS = {".c": ["heddle-cc", CLANG], ".cpp": ["heddle-c++", CLANG, "--driver-mode=g++"],
             ".f90": ["heddle-fc", Path(shutil.which(CLANG)).resolve().with_name("flang")]}


def build(source, program, *flags):
    """Returns the findings of its regions, by line."""
    report = program.with_suffix(".json")
    run(BIN / COMPILERS[source.suffix][0], "-w", "-O2", "-fopenmp", "-fheddle-verify",
        "-fheddle-target=mpi", f"-fheddle-report={report}", source, "-o", program, "-lm", *flags,
        cwd=program.parent)
    return {region["line"]: region for function in json.loads(report.read_text())["functions"]
            for region in function.get("regions", [])}


def run_on_ranks(program, ranks, threads, transport, *arguments):
    """Returns the output, and the lines of the regions that other ranks took part in."""
    stats = program.with_suffix(".stats")
    output = run("mpirun", "-n", ranks, program, *arguments, cwd=program.parent, HEDDLE_STATS=str(stats),
                 OMP_NUM_THREADS=str(threads), OMP_WAIT_POLICY="passive", HEDDLE_FORCE="1", **LOCAL_MPI | transport)
    return output, {loop["line"] for loop in json.loads(stats.read_text())["loops"] if loop["launches"]["cluster"]}


def check(source, folder):
    lines = dict(enumerate(source.read_text().splitlines(), 1))
    spreading = {number for number, text in lines.items() if text.endswith("// spreads")}
    staying = {number: found[1] for number, text in lines.items() if (found := re.search("// stays: (.*)", text))}
    assert spreading, "no region is to spread"
    regions = build(source, folder / "spread")
    for line in spreading:
        assert regions[line]["runs_on"] == "cluster", f"line {line}: {regions[line]['why']}"
    for line, words in staying.items():
        assert regions[line]["runs_on"] == "threads" and words in regions[line]["why"], f"line {line}: {regions[line]}"
    run(*COMPILERS[source.suffix][1:], "-w", "-O2", "-fopenmp", source, "-o", folder / "plain", "-lm", cwd=folder)
    for ranks, threads, transport in WAYS:
        expected = run(folder / "plain", cwd=folder, OMP_NUM_THREADS=str(ranks * threads), OMP_WAIT_POLICY="passive")
        output, spread = run_on_ranks(folder / "spread", ranks, threads, transport)
        assert output == expected, f"on {ranks} ranks:\n{output}\ninstead of:\n{expected}"
        assert spreading <= spread and not spread & staying.keys(), f"on {ranks} ranks, {sorted(spread)} have spread"
    assert run(folder / "spread", cwd=folder, OMP_NUM_THREADS="6", OMP_WAIT_POLICY="passive") == expected, "alone"


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        check(Path(sys.argv[1]).resolve(), Path(scratch))
