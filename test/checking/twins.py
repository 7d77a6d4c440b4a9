"""Checks a program twice. With FAULTY defined it has just the faults that its comments mark, and without it none."""
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from harness import BIN

SKIPPED = 77


def check(source, faulty):
    with tempfile.TemporaryDirectory() as folder:
        return subprocess.run([BIN / "heddle", "check", source, "--", f"-DFAULTY={faulty}"], cwd=folder, text=True,
                              stdin=subprocess.DEVNULL, capture_output=True, timeout=300)


def main():
    source = Path(sys.argv[1]).resolve()
    marks = sorted((number, code) for number, line in enumerate(source.read_text().splitlines(), 1)
                   for code in re.findall(r"fault: ([\w-]+)", line))
    faulty = check(source, 1)
    if "Fortran needs Flang" in faulty.stderr:
        return SKIPPED
    form = rf"^{re.escape(str(source))}:(\d+):[1-9]\d*: error: .* \[([\w-]+)\]$"
    found = sorted((int(line), code) for line, code in re.findall(form, faulty.stderr, re.M))
    assert marks and found == marks and faulty.returncode == 1, \
        f"missed {set(marks) - set(found)}, not marked {set(found) - set(marks)}\n{faulty.stderr}"
    correct = check(source, 0)
    assert (correct.returncode, correct.stderr) == (0, ""), correct.stderr
    return 0


if __name__ == "__main__":
    sys.exit(main())
