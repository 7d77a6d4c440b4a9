"""Runs random OpenMP programs against their builds by Clang alone. Each of their worksharing loops must be launched."""
import random

from openmp.programs import TARGETS, check
from seeded import check_seeded

BATCH, STEPS = 3, 6
# At the larger side, the cost model launches some loops and leaves others to their teams.
SIDES = 37, 151
PRELUDE = """#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
typedef unsigned long word;
word total, top;
"""
SCHEDULES = ["", "", "schedule(static)", "schedule(static, 1)", "schedule(static, 3)", "schedule(guided)",
             "schedule(monotonic: dynamic)", "schedule(monotonic: dynamic, n / 9)", "schedule(auto)"]


class Program:
    """Arrays `a`, `b` and `c` are N by N. The scalars `total`, `top` and `last` are shared."""

    def __init__(self, seed):
        self.seed, self.random = seed, random.Random(seed)
        self.storage = self.random.choice(["static word {0}[N][N];", "word {0}[n][n];", "word {0}[N][N];",
                                           "word (*{0})[N] = malloc(n * sizeof *{0});",
                                           "word *{0} = malloc(n * n * sizeof *{0});"])

    def at(self, array, row, column):
        return f"{array}[({row}) * n + {column}]" if "word *" in self.storage else f"{array}[{row}][{column}]"

    def near(self, array):
        return self.at(array, f"i + {self.random.randint(-2, 2)}", f"j + {self.random.randint(-2, 2)}")

    def head(self, counter):
        """The head of a loop, and the clause that its counter needs."""
        kind, step = self.random.choice(["", "", "int ", "long "]), self.random.choice([1, 1, 1, 2, 3])
        forms = [f"{counter} = 2; {counter} < n - 2; {counter} += {step}",
                 f"{counter} = 2; {counter} <= N - 3; ++{counter}", f"{counter} = 2; n - 2 > {counter}; {counter}++",
                 f"{counter} = n - 3; {counter} >= 2; {counter} -= {step if counter == 'j' else 1}"]
        return f"for ({kind}{self.random.choice(forms)})", "" if kind else f"private({counter})"

    def loop(self, directive, clauses, body):
        (outer, _), (inner, private) = self.head("i"), self.head("j")
        collapse = "collapse(2)" if self.random.random() < 0.3 else private
        return (f"#pragma omp {directive} {clauses} {collapse} {self.random.choice(SCHEDULES)}\n"
                f"{outer} // launched\n{inner} {{\n{body}\n}}")

    def work(self, directive, repeats=False):
        """A loop that may read the variable `factor`. One that `repeats` in its region could inherit a last value."""
        x, y = self.random.sample("abc", 2)
        own = self.at(x, "i", "j")
        return self.loop(directive, *self.random.choice([
            ("", f"{own} += {self.near(y)} * factor + {self.near(y)};"),
            ("", f"if ((i ^ j) & 1) {own} ^= {self.at(y, 'j', 'i')};"),
            ("private(t)", f"t = {self.near(y)} >> 3; {own} -= t * t;"),
            ("firstprivate(weights)", f"{own} += weights[j & 3] * {self.near(y)};"),
            ("private(pair)", f"for (int k = 0; k < 2; k++) pair[k] = {self.near(y)} + k; {own} += pair[0] ^ pair[1];"),
            ("private(last)" if repeats else "lastprivate(last)", f"last = {self.near(y)} + i; {own} += last;"),
            ("reduction(+: total)", f"total += {own} += {self.near(y)} + factor;"),
            ("reduction(^: total) reduction(max: top)", f"total ^= {own}; if ({own} > top) top = {own};"),
            ("", f"#pragma omp atomic\ntotal += {self.near(y)};"),
            ("", f"#pragma omp critical\nif ({own} > top) top = {own};")]))

    def sequential(self):
        row, column = self.random.sample(range(min(SIDES)), 2)
        return self.random.choice([f"{self.at(self.random.choice('abc'), row, column)} += total;",
                                   f"total += {self.at(self.random.choice('abc'), row, column)};",
                                   '{ printf("%lu %lu %lu\\n", total, top, last); top = 0; }'])

    def merge(self):
        loop = self.loop("for", self.random.choice(["", "nowait"]), f"part += {self.near(self.random.choice('abc'))};")
        return (f"{{\nword part = 0;\n{loop}\n#pragma omp {self.random.choice(['atomic', 'critical'])}\n"
                "total += part;\n#pragma omp barrier\n}")

    def member(self, depth):
        """A statement of a region, after which all its threads agree."""
        kind = self.random.random()
        if kind < 0.5:
            return self.work("for", depth > 0)
        if kind < 0.6:
            return self.merge()
        if kind < 0.7:
            return f"#pragma omp single\n{self.sequential()}"
        if kind < 0.75:
            return f"#pragma omp master\n{self.sequential()}\n#pragma omp barrier"
        if kind < 0.85 or depth:
            return "factor += total % 5;\n#pragma omp barrier"
        head = self.random.choice(["for (int round = 0; round < 2; round++)", "if (n > 5)"])
        return f"{head} {{\n{self.member(1)}\n{self.member(1)}\n}}"

    def own_split(self):
        """A region that cannot be launched, and shares its arrays with those that are."""
        x, y = self.random.sample("abc", 2)
        return ("#pragma omp parallel\n"
                "for (int i = 2 + omp_get_thread_num(); i < n - 2; i += omp_get_num_threads())\n"
                f"for (int j = 2; j < n - 2; j++) {self.at(x, 'i', 'j')} += {self.near(y)} + total;")

    def step(self):
        kind = self.random.random()
        clause = self.random.choice(["", "", "", "if (n > 3)", "num_threads(2)", "num_threads(n / 12)"])
        if kind < 0.4:
            return self.work(f"parallel for {clause}")
        if kind < 0.5:
            return self.sequential()
        if kind < 0.6:
            return self.own_split()
        members = [self.work("for"), *(self.member(0) for _ in range(self.random.randint(0, 3)))]
        self.random.shuffle(members)
        return "\n".join([f"#pragma omp parallel firstprivate(factor) {clause}\n{{", *members, "}"])

    def text(self):
        whole = "for (i = 0; i < n; i++)\nfor (j = 0; j < n; j++)"
        cells = [self.at(name, "i", "j") for name in "abc"]
        return "\n".join([
            f"static void case{self.seed}(int n) {{", self.random.choice(["", "word total = 0, top = 0;"]),
            "int i, j;\nword t, pair[2], weights[4] = {3, 1, 4, 1}, last = 0, factor = n;",
            *map(self.storage.format, "abc"), f"{whole} {cells[0]} = i * j, {cells[1]} = i + j, {cells[2]} = i ^ j;",
            "for (int pass = 0; pass < n / 18; pass++) {", *(self.step() for _ in range(STEPS)), "}",
            f"{whole} total = total * 31 + {cells[0]} + 3 * {cells[1]} + 5 * {cells[2]};",
            'printf("%lu %lu %lu\\n", total, top, last);', "}"])


def program(seeds):
    side = SIDES[seeds[0] % 2]
    calls = "".join(f"case{seed}(N - 1 + argc);\n" for seed in seeds)
    cases = "\n".join(Program(seed).text() for seed in seeds)
    return f"{PRELUDE}enum {{ N = {side} }};\n{cases}\nint main(int argc, char **argv) {{\n{calls}}}\n"


def check_batch(seeds, targets, scratch):
    source = scratch / f"from_seed_{seeds[0]}.c"
    source.write_text(program(seeds))
    check(source, targets, scratch)


if __name__ == "__main__":
    check_seeded(__doc__, TARGETS, BATCH, program, check_batch)
