"""Two programs that run together, and are compared at the ends of blocks."""
import json
import os
import unittest
from pathlib import Path

from debugging.session import CHAOS, JACOBI, Session

FALSE_PROMISE = """#include <stdio.h>
#include <stdlib.h>
int main(int count, char **words)
{
    int n = atoi(words[count - 1]);
    long *a = calloc(n + 1, sizeof *a), total = 0;
    int next = count - 2;
#pragma heddle independent
    for (int i = 0; i < n; i++)
        a[i] = a[(i + next) % n] + SIZE; // carried
    for (int i = 0; i < n; i++)
        total += a[i];
    printf("%ld\\n", total);
}
"""

SHAPES = """#include <stdio.h>
#include <stdlib.h>
typedef struct { int id; double v[3]; } Particle;
static double wrong(int which, int i) { return which == WRONG && i == 7; }
static void fill(int n, double grid[n][n])
{
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            grid[i][j] = i + wrong(3, i) * (j == 2);
}
int main(int count, char **words)
{
    int n = 19 + count;
    Particle *p = malloc(n * sizeof *p);
    double **rows = malloc(n * sizeof *rows), (*grid)[n] = malloc(n * sizeof *grid), top = 0;
    for (int i = 0; i < n; i++)
        rows[i] = malloc(n * sizeof **rows);
    for (int i = 0; i < n; i++) {
        p[i].id = i;
        p[i].v[1] = i + wrong(1, i);
    }
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            rows[i][j] = j + wrong(2, i) * (j == 5);
    fill(n, grid);
    for (int i = 0; i < n; i++)
        top += p[i].v[1] + rows[i][1] + grid[i][1] + wrong(4, i);
    printf("%g\\n", top);
}
"""

FORTRAN = """program shapes
  real(8) :: a(0:30, -1:30), c(20), d(10, 12)
  real(8), allocatable :: b(:, :)
  common /shared/ c, d
  allocate(b(30, 30))
  do j = 1, 10
    do i = 1, 10
      a(i, j) = merge(1, 0, WRONG == 1 .and. i == 5 .and. j == 7)
      b(i, j) = merge(1, 0, WRONG == 2 .and. i == 5 .and. j == 7)
      d(i, j) = merge(1, 0, WRONG == 3 .and. i == 5 .and. j == 7)
    end do
    c(j) = j
  end do
  print *, a(5, 5), b(5, 5), c(5), d(5, 5)
end
"""

# By their types the indices could reach far beyond `counts`, into frames that differ from run to run.
NARROW_INDICES = """#include <stdio.h>
__attribute__((noinline)) void count(long *counts, const unsigned char *keys, int n)
{
    for (int i = 0; i < n; i++)
        counts[keys[i]] += 1 + (i == WRONG);
}
int main(int argc, char **argv)
{
    long counts[4] = {0};
    static unsigned char keys[900];
    for (int i = 0; i < 900; i++)
        keys[i] = i % 4;
    void (*volatile call)(long *, const unsigned char *, int) = count;
    call(counts, keys, 900);
    printf("%ld\\n", counts[2]);
}
"""

STRAYING = """#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
static int a[100];
static long stamps[100];
int main(void)
{
    long now = getpid();
    for (int i = 0; i < 100; i++)
        stamps[i] = now + i;
    for (int step = 0; step < STEPS; step++) {
        for (int i = 0; i < 100; i++) // steps
            a[i] += i;
        puts("step");
        if (step == CRASH)
            abort();
    }
    printf("%d %d\\n", a[9] + SHIFT, stamps[1] > 0);
}
"""

HIDDEN_WRITE = """#include <stdio.h>
static double a[500], b[500];
__attribute__((const)) int poke(int step);
double *exposed = a;
int main(void)
{
    int sum = 0;
    for (int i = 0; i < 500; i++)
        a[i] = i;
    for (int step = 0; step < 3; step++) {
        for (int i = 0; i < 500; i++) // reader
            b[i] += a[i];
        printf("step\\n");
        sum += poke(step);
    }
    printf("%g %d\\n", b[7], sum);
}
"""


class Together(Session):
    def test_planted_error(self):
        self.write(JACOBI)
        output = self.debug("--tested-flags", "-DPLANT", status=1)
        self.assert_finds_plant(output)
        self.assert_has(output, "in `main`, run 5", "0.001 absolute", "in source order too")
        self.assertEqual(os.listdir(self.folder), ["p.c"])

    def test_agreement_and_tolerance(self):
        self.write(JACOBI)
        output = self.debug("--tested-flags", "-DPLANT", "--absolute", "0.002", "--reference-flags", "-O0")
        self.assert_has(output, "No difference", "13 runs of loops", "1 value within the tolerance", "loops on threads")

    def test_unoptimized_project(self):
        self.write(JACOBI)
        entry = {"directory": str(self.folder), "file": "p.c", "arguments": ["cc", "-c", "p.c"]}
        (self.folder / "compile_commands.json").write_text(json.dumps([entry]))
        output = self.call("heddle", "debug", "-p", ".", "--tested-flags", "-O0 -DPLANT", status=1)
        self.assertIn("error: `b[13][20]` differs", output)

    def test_own_teams_are_passed_over(self):
        self.write(JACOBI.replace("        change = 0;\n", "#pragma omp parallel for reduction(max : change)\n"))
        self.assert_has(self.debug(flags=["-fopenmp"]), "No difference", "7 runs", "OpenMP regions was not compared")

    def test_edited_source(self):
        good = (Path(__file__).resolve().parents[2] / "benchmarks/programs/jacobi2d.c").read_text()
        self.write(good, "good.c")
        self.write(good.replace("double d =", "if (iter == 3 && i == 4 && j == 5) unew[IDX(i, j)]++;\ndouble d ="))
        output = self.debug("--args", "8 9 0", "--reference-files", "good.c", status=1)
        self.assert_has(output, self.place("iter == 3"), "`unew[45]` differs", "iter = 3", "i = 4, j = 5", "2 times")

    def test_checksums(self):
        self.write(JACOBI)
        output = self.debug("--level", "checksums", "--tested-flags", "-DPLANT", status=1)
        self.assert_has(output, "the checksum of `b` differs", "step = 4")

    def test_names_of_elements(self):
        self.write(SHAPES)
        for which, name in enumerate(["p[7].v[1]", "rows[7][5]", "grid[7][2]", "top"], 1):
            output = self.debug("--tested-flags", f"-DWRONG={which}", "--reference-flags", "-DWRONG=0", status=1)
            self.assertIn(f"`{name}` differs", output)

    def test_names_in_fortran(self):
        self.write(FORTRAN, "p.F90")
        for which, name in enumerate(["a(5,7)", "b(element 185)", "d(5,7)"], 1):
            output = self.debug("--tested-flags", f"-DWRONG={which}", "--reference-flags", "-DWRONG=0", status=1)
            self.assert_has(output, f"`{name}` differs", "j = 7, i = 5")

    def test_section_beyond_its_array(self):
        self.write(NARROW_INDICES)
        output = self.debug(flags=["-DWRONG=-1"])
        self.assertNotIn("could not be found", output)
        output = self.debug("--tested-flags", "-DWRONG=6", "--reference-flags", "-DWRONG=-1", status=1)
        self.assert_has(output, "`counts[2]` differs", "this run   226", "reference  225")
        self.assertNotIn("besides", output)

    def test_correction_of_reductions(self):
        self.write(CHAOS)
        self.assert_has(self.debug(), "No difference", "took the reference's", "`sum`", "loops on threads")
        self.assertIn("differs from the reference", self.debug("--no-correction", status=1))
        self.assert_has(self.debug("--relative", "0", status=1), "`sum` differs", self.place("// sum"))

    def test_try_offers_the_command(self):
        self.write(FALSE_PROMISE, "it's.c")
        output = self.call("heddle", "try", "--args", "-v 4000", self.source, "--", "-DSIZE=sizeof(int)",
                           "-fheddle-target=cuda-sim", status=1, HEDDLE_FORCE="1")
        output = self.call("sh", "-c", output.splitlines()[-1], status=1)
        self.assert_has(output, self.place("// carried"), "error: `a[", "the way that it was run")

    def test_runs_that_part(self):
        self.write(STRAYING)

        def stray(flags, *options):
            return self.debug("--reference-flags", "-DSTEPS=3 -DCRASH=9 -DSHIFT=0", "--tested-flags", flags, *options,
                              status=1)
        self.assertIn("`stamps[0]` differs", stray("-DSTEPS=3 -DCRASH=9 -DSHIFT=0"))
        for flags, finding in [("-DSTEPS=4 -DCRASH=9 -DSHIFT=0", "enters a loop where the reference does not"),
                               ("-DSTEPS=2 -DCRASH=9 -DSHIFT=0", "ends before the reference does"),
                               ("-DSTEPS=3 -DCRASH=1 -DSHIFT=0", "ended with status 134"),
                               ("-DSTEPS=3 -DCRASH=9 -DSHIFT=1", "standard output differs at line 4")]:
            self.assertIn(finding, stray(flags, "--ignore", "stamps"))

    def test_regions_go_on_from_the_host(self):
        self.write(JACOBI)
        output = self.debug("--level", "regions", "--tested-flags", "-DPLANT -fheddle-target=cuda-sim", status=1)
        self.assert_finds_plant(output)
        self.assertEqual(output.count("error:"), 1)
        self.assertIn("loops on the device", output)

    def test_entry_of_a_region(self):
        (self.folder / "poke.c").write_text("extern double *exposed; int poke(int by) { return exposed[7] += by; }")
        self.call(os.environ.get("HEDDLE_CLANG", "clang-22"), "-c", "poke.c")
        self.write(HIDDEN_WRITE)
        output = self.debug("--level", "regions", flags=["-fheddle-target=cuda-sim", self.folder / "poke.o"], status=1)
        self.assert_has(output, f"{self.place('// reader')}:9: error: on entry, `a[7]` differs")
        self.assertEqual(output.count("error:"), 1)

    def test_wrong_calls(self):
        self.write(JACOBI)
        for options, message in [(["--level", "most"], "unknown level 'most'"),
                                 (["--level", "regions"], "needs a device"),
                                 (["--level", "ends", "--corners", "1"], "no single iterations"),
                                 (["--level", "writes", "--tested-flags", "-fheddle-target=cuda-sim"], "source order"),
                                 (["--faces", "0"], "--faces takes a number"),
                                 (["--relative", "tiny"], "not 'tiny'"),
                                 (["--record", "t", "--ranks", "2"], "runs only the reference"),
                                 (["--record", "p.c"], "a source file")]:
            self.assertIn(message, self.debug(*options, status=2))


if __name__ == "__main__":
    unittest.main()
