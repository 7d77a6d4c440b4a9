"""What the tests of profiles share: a folder, a program, and a profile of it whose times are made up."""
import json
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
from harness import BIN, LOCAL_MPI  # noqa: E402

HAS_MPI = (BIN.parent / "lib/libheddle_mpi.a").exists()

HEAT = r"""#include <stdio.h>
#include <stdlib.h>
#include <time.h>
enum { N = 256, STEPS = 20 };
double a[N][N], b[N][N], sums[N];
static unsigned churn(double seconds)
{
    unsigned seed = 1;
    for (clock_t end = clock() + seconds * CLOCKS_PER_SEC; clock() < end;) // churn
        for (int i = 0; i < 100000; i++) // random
            seed = seed * seed + 12345;
    return seed;
}
int main(int argc, char **argv)
{
    volatile unsigned seed = churn(argc > 1 ? atof(argv[1]) : 0);
    for (int i = 0; i < N; i++) // fill
        for (int j = 0; j < N; j++)
            a[i][j] = 1.0 / (1 + i * j % 97);
    for (int step = 0; step < STEPS; step++) { // steps
#pragma dvm interval 10 + step % 2
        for (int i = 1; i < N - 1; i++) // sweep
            for (int j = 1; j < N - 1; j++)
                b[i][j] = (a[i - 1][j] + a[i + 1][j] + a[i][j - 1] + a[i][j + 1]) / 4;
        for (int i = 1; i < N - 1; i++) // copy
            for (int j = 1; j < N - 1; j++)
                a[i][j] = b[i][j];
#pragma dvm endinterval
        fflush(stdout);
    }
    double total = 0;
    for (int i = 0; i < N; i++) // total
        for (int j = 0; j < N; j++)
            total += a[i][j];
    for (int i = 0; i < N * N; i++) // buckets
        sums[i * 7 % 3] += a[i / N][i % N];
    printf("%a %a\n", total, sums[1]);
    return argc > 2;
}
"""


def line(name):
    """Of the loop of HEAT that has this comment."""
    return HEAT[:HEAT.index(f"// {name}\n")].count("\n") + 1


def entry(document, name, key="loops"):
    [found] = [item for item in document[key] if item["line"] == line(name)]
    return found


class ProfileTest(unittest.TestCase):
    maxDiff = None

    @classmethod
    def setUpClass(cls):
        scratch = tempfile.TemporaryDirectory()
        cls.addClassCleanup(scratch.cleanup)
        cls.folder = Path(scratch.name).resolve() / "work é"
        cls.folder.mkdir()
        cls.save("heat.c", HEAT)

    @classmethod
    def save(cls, name, content):
        path = cls.folder / name
        path.parent.mkdir(exist_ok=True)
        path.write_text(content if isinstance(content, str) else json.dumps(content))
        return name

    @classmethod
    def load(cls, name="heddle-profile.json"):
        return json.loads((cls.folder / name).read_text())

    @classmethod
    def call(cls, program, *words, status=0, **variables):
        command = [str(BIN / program) if program.startswith("heddle") else program, *map(str, words)]
        environment = {**os.environ, **LOCAL_MPI, "OMP_WAIT_POLICY": "passive", "HEDDLE_FORCE": "1", **variables}
        done = subprocess.run(command, cwd=cls.folder, env=environment, stdin=subprocess.DEVNULL, capture_output=True,
                              text=True, timeout=300)
        assert done.returncode == status, f"{command}: status {done.returncode}\n{done.stderr}"
        return done

    def refuses(self, message, *words, status=1, program="heddle"):
        self.assertIn(message, self.call(program, *words, status=status).stderr)
