"""Two programs that run together, and are compared at the ends of blocks."""
import json
import os
import signal
import subprocess
import time
import unittest
from pathlib import Path

from debugging.session import CHAOS, JACOBI, Session
from harness import BIN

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

BOUNDS = """module parts
  type grid
    integer :: size
    real(8), allocatable :: u(:, :)
  end type
contains
  subroutine shaped(s)
    real(8) :: s(0:, :)
    s(2:9:3, 3:8) = s(2:9:3, 3:8) + merge(1, 0, WRONG == 1)
  end
end
subroutine explicit(e, low, n)
  real(8) :: e(low:n, -2:n)
  do j = 1, 10
    do i = 1, 10
      e(i, j) = merge(1, 0, WRONG == 2 .and. i == 5 .and. j == 7)
    end do
  end do
end
program bounds
  use parts
  type point
    real(8) :: x, y
    integer :: id
  end type
  type(grid) :: g
  type(point), allocatable :: p(:)
  type(point) :: fixed(0:30)
  n = 20 + command_argument_count()
  allocate(g%u(-1:n, 0:n), p(0:n))
  do j = 0, n
    fixed(j)%y = merge(1, 0, WRONG == 5 .and. j == 17)
    p(j)%y = merge(1, 0, WRONG == 4 .and. j == 7)
    do i = -1, n
      g%u(i, j) = merge(1, 0, WRONG == 3 .and. i == 5 .and. j == 7)
    end do
  end do
  call shaped(g%u(1:n:2, :))
  call explicit(g%u, n - 21, n - 4)
  print *, sum(g%u), p(3)%y, fixed(n)%y
end
"""

COPIES = """#include <complex>
#include <cstdio>
#include <cstring>
#include <vector>
struct Row { double v[9]; };
struct Mixed { int id; double v[9]; };
static Row rows[50], copies[50];
static Mixed mixed[50], mixed_copies[50];
static float from[50][40], to[50][40];
static long double wide[50];
int main(int count, char **)
{
    int n = 49 + count;
    std::vector<Mixed> items(n);
    std::vector<std::complex<double>> z(n);
    for (int i = 0; i < n; i++) {
        rows[i].v[2] = from[i][3] = mixed[i].id = i;
        wide[i] = i + (WRONG == 1 && i == 49);
        items[i].v[1] = WRONG == 2 && i == 7;
        z[i] = std::complex<double>(1, WRONG == 3 && i == 7);
    }
    for (int i = 0; i < n; i++) {
        copies[i] = rows[i + (WRONG == 4 && i == 7)];
        memcpy(to[i], from[i + (WRONG == 5 && i == 7)], sizeof to[i]);
    }
    for (int i = 0; i < n; i++)
        mixed_copies[i] = mixed[i];
    FILE *file = fopen("result", "w");
    fprintf(file, "%d\\n", WRONG == 6);
    fprintf(stderr, "%d\\n", WRONG == 7);
    printf("%Lg\\n", wide[count] + items[count].v[1] + z[count].imag() + copies[count].v[2] + to[count][3] +
                        mixed_copies[count].id);
}
"""

# The status tells whether the block has run more than once.
CONDITIONAL = """#include <stdlib.h>
extern _Atomic int ticks;
__attribute__((const)) int tick(int);
__attribute__((noinline)) void sweep(double *to, const double *from, int n)
{
    for (int i = 0; i < n; i++)
        if (from[i] == 0)
            to[i] = tick(i) + (WRONG && i == 7);
}
static double variable[100], zeros[100];
int main(void)
{
    void (*volatile call)(double *, const double *, int) = sweep;
    double local[100];
    call(TARGET, zeros, 100);
    return ticks != 100;
}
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
        for which, name in enumerate(["a(5,7)", "b(5,7)", "d(5,7)"], 1):
            output = self.debug("--tested-flags", f"-DWRONG={which}", "--reference-flags", "-DWRONG=0", status=1)
            self.assert_has(output, f"`{name}` differs", "j = 7, i = 5")

    def wrong(self, which, *options, status=1, flags=()):
        return self.debug("--tested-flags", f"-DWRONG={which}", "--reference-flags", "-DWRONG=0", *options,
                          status=status, flags=flags)

    def test_bounds_at_run_time(self):
        self.write(BOUNDS, "p.F90")
        for which, name in enumerate(["s(2,3)", "e(5,7)", "g%u(5,7)", "p(7)%y", "fixed(17)%y"], 1):
            self.assertIn(f"`{name}` differs", self.wrong(which))
        self.assertIn("`g%u(5,7)` differs", self.wrong(3, "--level", "writes"))

    def test_copies_containers_and_files(self):
        self.write(COPIES, "p.cpp")
        self.assert_has(self.wrong(0, status=0), "some of what a loop writes could not be compared")
        for which, name in enumerate(["`wide[49]`", "`items[7].v[1]`", "`z[7]`", "`copies[7].v[2]`", "`to[7][3]`",
                                      "the file 'result'", "standard error"], 1):
            self.assertIn(f"{name} differs", self.wrong(which))

    def test_conditional_stores_within_objects(self):
        self.write(CONDITIONAL)
        (self.folder / "tick.c").write_text("_Atomic int ticks; int tick(int i) { ticks++; return i; }")
        self.call(os.environ.get("HEDDLE_CLANG", "clang-22"), "-c", "tick.c")
        for target, runs_twice in [("variable", False), ("calloc(100,8)", False), ("local", True)]:
            flags = [f"-DTARGET={target}", self.folder / "tick.o"]
            self.assertEqual("ended with status 1" in self.wrong(0, status=0, flags=flags), runs_twice)
        self.assertIn("`to[7]` differs", self.wrong(1, flags=["-DTARGET=variable", self.folder / "tick.o"]))

    def test_section_beyond_its_array(self):
        self.write(NARROW_INDICES)
        output = self.debug(flags=["-DWRONG=-1"])
        self.assertNotIn("could not be compared", output)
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

    def test_runs_that_skip_exit_handlers(self):
        self.write(STRAYING.replace("abort();", "fflush(stdout), END(0);"))
        common = ["-DSTEPS=3", "-DSHIFT=0"]
        for end, level in [("_exit", "ends"), ("_Exit", "writes"), ("quick_exit", "ends")]:
            output = self.debug("--ignore", "stamps,now", "--level", level,
                                flags=[*common, "-DCRASH=1", f"-DEND={end}"])
            self.assertIn("No difference in", output)
            self.assertNotIn("ran no loop", output)
        output = self.debug("--ignore", "stamps", "--reference-flags", "-DCRASH=2", "--tested-flags", "-DCRASH=1",
                            flags=[*common, "-DEND=_exit"], status=1)
        self.assertIn("No difference until then", output)

    def test_interrupt_of_a_run_that_hangs(self):
        sign = self.folder / "hangs"
        self.write(STRAYING.replace("abort();", f'fopen("{sign}", "w"), pause();'))
        process = subprocess.Popen([f"{BIN}/heddle", "debug", "--ignore", "stamps", "--tested-flags", "-DCRASH=1",
                                    "--reference-flags", "-DCRASH=9", "p.c", "--", "-DSTEPS=3", "-DSHIFT=0"],
                                   cwd=self.folder, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, text=True,
                                   preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
        while process.poll() is None and not sign.exists():
            time.sleep(0.05)
        process.send_signal(signal.SIGINT)
        self.assert_has(process.communicate(timeout=60)[0], "status 130", "No difference until then", "3 runs of")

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
