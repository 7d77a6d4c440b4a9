"""Annotates seeded random DO nests with OpenMP, which Flang takes at its word, and compares what they print.

All data are integers, so that the order of a reduction cannot show.
"""
import argparse
import random
import tempfile
from pathlib import Path

from fortran_dvmh.annotating import check_dvmh, check_openmp
from harness import BIN, FLANG, run

DECLARATIONS = """  integer :: n, m, k, a(-9:n + 9, -9:m + 9), b(-9:, -9:), flat(-99:*), total, top, last
  integer :: i, j, t, u, row(-9:99), bins(0:7)
"""
MAIN = """program main
  use nests
  integer :: a(-9:49, -9:39), b(-9:49, -9:39), flat(-99:9999), total, top, last, i, extra
  extra = command_argument_count()
{}end program
"""
CALL = """  a = reshape([(mod(i * i, 97), i = 1, size(a))], shape(a))
  b = mod(a * 7, 13)
  flat = [(mod(i, 31), i = 1, size(flat))]
  total = 0; top = 0; last = 0
  call nest{0}(40 + extra, 30 + extra, {1} + extra, a, b, flat, total, top, last)
  print *, {0}, digest([a]), digest([b]), digest(flat), total, top, last
"""
HELPERS = """integer function digest(x)
  integer :: x(:), i
  digest = 0
  do i = 1, size(x)
    digest = mod(digest * 31 + modulo(x(i), 1000), 100003)
  end do
end function
subroutine mix(into, from)
  integer :: into, from
  into = mod(from * 3 + 1, 101)
end subroutine
subroutine bump(x, count)
  integer :: x(*), count, i
  do i = 1, count
    x(i) = mod(x(i) * 3 + 1, 101)
  end do
end subroutine
"""


class Nest:
    def __init__(self, seed):
        self.pick = random.Random(seed).choice

    def index(self, counter):
        return self.pick([counter] * 9 + [f"{counter} + 1", f"{counter} - 1", f"{counter} + k", "k", "2"])

    def element(self, i):
        return self.pick([f"a({self.index(i)}, {self.index('j')})"] * 4 + [f"b({self.index(i)}, {self.index('j')})"] * 3
                         + [f"flat({i} + {self.pick(['n', 'm', '7', '50', 'k'])} * j)", f"row({self.index(i)})"])

    def value(self, i):
        terms = [self.pick([self.element(i)] * 4 + ["t", "u", "j", i]) for _ in range(2)]
        return f"mod({terms[0]} * 3 + {terms[1]}, 101)"

    def statement(self, i):
        value = self.value(i)
        plain = self.pick([f"{self.element(i)} = {value}"] * 6 + [
            f"t = {value}", f"u = {self.pick([value, 'k', '5'])}", f"total = total + {value}",
            f"top = max(top, {value})", f"last = {value}", f"bins(iand({value}, 7)) = bins(iand({value}, 7)) + 1",
            f"call mix(t, {value})", f"call bump(a({i}, j), {self.pick(['1', 'k', '9'])})"])
        return self.pick([plain] * 5 + [f"if ({self.value(i)} > 50) {plain}", f"if (k > 1) {plain}"])

    def inner_loop(self):
        head = self.pick(["1, n"] * 5 + ["j, n", "n, 1, -1", "1 + mod(j, 2), n, 2", "1, k"])
        return [f"do i = {head}", *(self.statement("i") for _ in range(self.pick([1, 1, 2, 3]))), "end do"]

    def text(self, number):
        body = self.pick([[], [], [f"t = {self.value('1')}"], ["do i = -9, 99", "row(i) = i + j", "end do"]])
        body += self.inner_loop() + self.pick([[], [], [self.statement("3")], self.inner_loop()])
        head = self.pick(["1, m"] * 5 + ["m, 1, -1", "2, m, 3", "1, k - 1"])
        after = self.pick(["0"] * 4 + ["t", "u", "i", "j", "row(3)"])
        lines = ["t = 1; u = 2; i = 3; row = 4; bins = 0", f"do j = {head}", *body, "end do",
                 f"last = last + {after} + bins(2)"]
        return (f"subroutine nest{number}(n, m, k, a, b, flat, total, top, last)\n{DECLARATIONS}"
                + "".join(f"  {line}\n" for line in lines) + "end subroutine\n")


def program(seeds):
    return ("module nests\ncontains\n" + HELPERS + "".join(Nest(seed).text(seed) for seed in seeds) + "end module\n"
            + MAIN.format("".join(CALL.format(seed, seed % 4) for seed in seeds)))


def check(seeds, scratch):
    """Returns how many loops have got a directive."""
    source = scratch / "nests.f90"
    source.write_text(program(seeds))
    run(FLANG, "-w", source, "-o", "sequential", cwd=scratch)
    expected = run(scratch / "sequential")
    count = 0
    for model, check_model in ("openmp", check_openmp), ("dvmh", check_dvmh):
        run(BIN / "heddle", "annotate", f"--model={model}", "-o", scratch / model, source, HEDDLE_FORCE="1")
        annotated = scratch / model / source.name
        check_model(annotated, expected)
        count += annotated.read_text().count("$ parallel (" if model == "dvmh" else "omp parallel")
    return count


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--first", type=int, default=0)
    parser.add_argument("--count", type=int, default=20)
    parser.add_argument("--show", action="store_true", help="print the program")
    options = parser.parse_args()
    seeds = range(options.first, options.first + options.count)
    if options.show:
        print(program(seeds))
    else:
        with tempfile.TemporaryDirectory() as folder:
            annotated = sum(check(seeds[first:first + 20], Path(folder)) for first in range(0, len(seeds), 20))
        print(f"{annotated} directives")
        assert annotated >= len(seeds) / 2
