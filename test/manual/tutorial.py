"""Runs the commands of the tutorial in a copy of examples/, and compares what they print with what it shows.

A line `...` stands for any lines, and times and speed-ups are not compared. Launches are forced, since the cost model
follows the machine's load.
"""
import os
import re
import shutil
import tempfile
from pathlib import Path

from harness import BIN, CLANG, LOCAL_MPI, run

PROJECT = Path(__file__).resolve().parents[2]


def without_times(text):
    return re.sub(r"\d+\.\d+( s|x)\b", "TIME", text)


def steps(page):
    """Each command with the output that follows it."""
    blocks = "".join(re.findall(r"^```console\n(.*?)^```", page, re.M | re.S))
    return [step.split("\n", 1) for step in re.split(r"^\$ ", blocks, flags=re.M)[1:]]


def check(scratch):
    shutil.copytree(PROJECT / "examples", scratch, dirs_exist_ok=True)
    page = (PROJECT / "docs/tutorial.md").read_text()
    assert len(steps(page)) == page.count("\n$ ") > 0
    for command, shown in steps(page):
        printed = run("bash", "-c", command.replace("clang-22", CLANG), cwd=scratch, PATH=f"{BIN}:{os.environ['PATH']}",
                      HEDDLE_FORCE="1", OMP_NUM_THREADS="2", OMP_WAIT_POLICY="passive", **LOCAL_MPI)
        pattern = r"(?:.*\n)*".join(map(re.escape, re.split(r"^\.\.\.\n", without_times(shown), flags=re.M)))
        assert re.fullmatch(pattern, without_times(printed)), f"{command}\nshown:\n{shown}printed:\n{printed}"


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as directory:
        check(Path(directory))
