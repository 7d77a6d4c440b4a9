"""Runs `heddle debug` in a folder of its own, on programs whose interesting lines are marked by comments."""
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

from harness import BIN, LOCAL_MPI

# -DPLANT spoils b[13][20] in step 4 of 6.
JACOBI = (Path(__file__).resolve().parents[2] / "benchmarks/planted/jacobi.c").read_text().replace(
    "N 1000", "N 40").replace("STEPS 1000", "STEPS 6")
PLANTED = "ERROR(step, i, j);"

# The sum's order depends on how the loop is run, and what follows magnifies any difference.
CHAOS = """#include <stdio.h>
#define N 5000
static double x[N];
int main(void)
{
    double seed = 0.3;
    for (int step = 0; step < 80; step++) {
        for (int i = 0; i < N; i++)
            x[i] = 4 * seed * (1 - seed) * (1 + 1e-3 * (i % 7 - 3.5) / (1 + i));
        double sum = 0;
        for (int i = 0; i < N; i++) // sum
            sum += x[i];
        seed = sum / N;
    }
    printf("%.3f\\n", seed);
}
"""


class Session(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)

    def write(self, text, name="p.c"):
        (self.folder / name).write_text(text)
        self.source, self.text = name, text

    def place(self, mark):
        """FILE:LINE of the line that has the text."""
        return f"{self.source}:{self.text[:self.text.index(mark)].count(chr(10)) + 1}"

    def call(self, *command, status=0, **variables):
        """Returns both output streams."""
        done = subprocess.run(command, cwd=self.folder, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                              stderr=subprocess.STDOUT, text=True, timeout=300,
                              env={**os.environ, **LOCAL_MPI, "OMP_NUM_THREADS": "2", **variables,
                                   "PATH": f"{BIN}:{os.environ['PATH']}"})
        self.assertEqual(done.returncode, status, done.stdout)
        return done.stdout

    def debug(self, *options, flags=(), status=0, **variables):
        return self.call("heddle", "debug", *options, self.source, "--", "-O1", "-fheddle-verify", *flags,
                         status=status, **variables)

    def assert_has(self, output, *parts):
        for part in parts:
            self.assertIn(part, output)

    def assert_finds_plant(self, output):
        self.assertRegex(output, rf"^{self.place(PLANTED)}:\d+: error: `b\[13\]\[20\]` differs from the reference")
        self.assert_has(output, "step = 4", "i = 13, j = 20")
