"""What `heddle annotate` writes passes `heddle check`, and fails it once a needed clause or directive is deleted."""
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

from harness import BIN, run

PROGRAMS = Path(__file__).resolve().parents[2] / "benchmarks/programs"
CASES = [("sor2d.c", "12 10 3", ["--model=dvmh", "--distribute"], r" across\([^)]*\)", "undeclared-dependence"),
         ("jacobi2d.c", "12 3 0", ["--model=dvmh"], r"#pragma dvm get_actual.*", "stale-host"),
         ("kmeans.c", "40 3 4 3", ["--model=openmp"], r" reduction\([^)]*\)", "undeclared-dependence")]


def check(source, arguments):
    return subprocess.run([BIN / "heddle", "check", "--args", arguments, source.name], cwd=source.parent, text=True,
                          stdin=subprocess.DEVNULL, capture_output=True, timeout=300)


def main():
    for name, arguments, options, needed, code in CASES:
        with tempfile.TemporaryDirectory() as folder:
            source = Path(shutil.copy(PROGRAMS / name, folder))
            run(BIN / "heddle", "annotate", *options, "--in-place", source, HEDDLE_FORCE="1")
            whole = check(source, arguments)
            assert (whole.returncode, whole.stderr) == (0, ""), whole.stderr
            source.write_text(re.sub(needed, "", source.read_text()))
            broken = check(source, arguments)
            assert broken.returncode == 1 and f"[{code}]" in broken.stderr, f"{name}: {broken.stderr}"


if __name__ == "__main__":
    main()
