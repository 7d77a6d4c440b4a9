"""Runs random time-stepping programs on grids of ranks, against their sequential builds."""
import argparse
import random
import sys
import tempfile
from collections import Counter
from pathlib import Path

from harness import build_parallel, build_sequential, run, run_counted

BATCH = 5
WAYS = {"mpi": [(3, "1", {}), (4, "1", {"HEDDLE_GRID": "2x2"}), (4, "1", {"HEDDLE_GRID": "1x2x2"}),
                (3, "1", {"HEDDLE_GRID": "1x3", "HEDDLE_WEIGHTS": "1,3,2"}), (4, "0", {"HEDDLE_GRID": "2x2"})],
        "mpi+cuda-sim": [(4, "1", {"HEDDLE_GRID": "2x2"})]}
PRELUDE = """#include <stdio.h>
#include <stdlib.h>
#include <string.h>
typedef unsigned long word;
static word **rows_of(long rows, long length)
{
    word **table = malloc(rows * sizeof *table);
    for (long i = 0; i < rows; i++)
        table[i] = calloc(length, sizeof(word));
    return table;
}
"""


class Program:
    def __init__(self, seed):
        self.seed, self.random = seed, random.Random(seed)
        self.counters = "ijk"[:self.random.choice([2, 2, 3])]
        self.side = self.random.randrange(38, 48) if len(self.counters) == 3 else self.random.choice([40, 57, 300])
        self.kinds = {name: self.random.choice(["static", "static", "flat", "rows"]) for name in "abc"}
        self.size = self.side ** len(self.counters)

    def declaration(self, name):
        return {"static": f"static word {name}{f'[{self.side}]' * len(self.counters)};",
                "flat": f"word *{name} = calloc({self.size}, sizeof(word));",
                "rows": f"word **{name} = rows_of({self.side}, {self.size // self.side});"}[self.kinds[name]]

    def element(self, name, subscripts):
        if self.kinds[name] == "static":
            return name + "".join(f"[{subscript}]" for subscript in subscripts)
        row = f"[{subscripts[0]}]" if self.kinds[name] == "rows" else ""
        offset, *rest = subscripts[bool(row):]
        for subscript in rest:
            offset = f"({offset}) * n + {subscript}"
        return f"{name}{row}[{offset}]"

    def shifted(self, reach):
        return [f"{counter} + {self.random.randint(-reach, reach)}" for counter in self.counters]

    def anywhere(self):
        subscripts = self.shifted(self.random.choice([0, 0, 1, 2]))
        if self.random.random() < 0.15:
            self.random.shuffle(subscripts)
        if self.random.random() < 0.2:
            at = self.random.randrange(len(subscripts))
            subscripts[at] = self.random.choice([f"n - 1 - ({subscripts[at]})", "step", f"({subscripts[at]}) / 2"])
        return subscripts

    def loops(self, body):
        order = list(self.counters)
        if self.random.random() < 0.2:
            self.random.shuffle(order)
        usual = ["int X = 2; X < n - 2; X++"] * 9
        heads = [self.random.choice(usual + ["int X = n - 3; X >= 2; X--", "int X = 2; X < n - 2; X += 2",
                                             "int X = 2 + step; X < n - 2; X++"]).replace("X", counter)
                 for counter in order]
        if self.random.random() < 0.1:
            heads[1] = f"int {order[1]} = 2; {order[1]} < {order[0]}; {order[1]}++"
        return "".join(f"for ({head})\n" for head in heads) + f"{{ {body} }}"

    def phase(self):
        target, *others = self.random.sample("abc", 3)
        own = self.element(target, list(self.counters))
        read = " + ".join(self.element(self.random.choice(others), self.anywhere())
                          for _ in range(self.random.choice([1, 1, 2, 4, 10])))
        point = self.element(target, [f"(step * {self.random.randrange(20)} + 3) % n" for _ in self.counters])
        kinds = [f"{own} = 3 * ({read}) + i;", f"{own} += {read};", f"{own} = i * j + step;",
                 f"{own} = {read} + j; total += {own};", f"total ^= {read};",
                 f"if (({read}) % 3 == 0) {own} = j + step;", f"{own} = {read}; last = {own};",
                 f"{self.element(target, self.anywhere())} = {read} + 1;",
                 f"{own} = 5 * {self.element(target, self.shifted(1))} + {self.element(target, self.shifted(1))} + j;",
                 f"{own} = {self.element(target, ['i - 1', *self.counters[1:]])} + 3 * {own} + 1;"]
        statements = [self.loops(kind) for kind in kinds]
        statements += [f"total += {point};", f"{point} = total;", f"if (step % 3 == 2) {statements[1]}"]
        if "rows" not in (self.kinds[target], self.kinds[others[0]]):
            shift, cut = self.random.choice([(0, 0), (0, 0), (8 * self.side, 8 * self.side), (3, 11)])
            statements += [f"memcpy((char *){target} + {shift}, {others[0]}, {8 * self.size - cut});",
                           f"memset((char *){target} + {shift}, step, {8 * self.size - cut});"]
        return self.random.choice(statements)

    def text(self):
        everywhere = "".join(f"for (int {counter} = 0; {counter} < n; {counter}++)\n" for counter in self.counters)
        elements = [self.element(name, list(self.counters)) for name in "abc"]
        side = self.side if self.random.random() < 0.5 else f"{self.side} * one"
        return "\n".join([
            f"static void case{self.seed}(int one)", "{", f"const int n = {side};", "word total = 0, last = 0;",
            *map(self.declaration, "abc"),
            *(f"{everywhere}{element} = i * 7 + j;" for element in elements if self.random.random() < 0.8),
            "for (int step = 0; step < 9; step++) {", *(self.phase() for _ in range(self.random.randint(2, 6))),
            'if (step == 9) puts("");', "}", f"{everywhere}total = total * 31 + {' + 3 * '.join(elements)};",
            f'printf("{self.seed} %lu %lu\\n", total, last);', "}"])


def program(seeds):
    calls = "".join(f"case{seed}(argc);\n" for seed in seeds)
    cases = [Program(seed).text() for seed in seeds]
    return "\n".join([PRELUDE, *cases, f"int main(int argc, char **v) {{\n{calls}}}"])


def check(seeds, scratch, ran):
    source = scratch / "phases.c"
    source.write_text(program(seeds))
    lines = [""] + source.read_text().splitlines()
    expected = run(build_sequential(scratch / "sequential", "-O1", source))
    for target, ways in WAYS.items():
        parallel = build_parallel(scratch / "parallel", "-O1", f"-fheddle-target={target}", source)
        for ranks, force, variables in ways:
            output, counters = run_counted(parallel, [], 1, force, ranks, **variables)
            assert output == expected, f"{target} on {ranks} ranks, {variables}:\n{expected}\ngot:\n{output}"
            for loop in counters:
                is_inner = lines[loop["line"] - 1].startswith("for") and "step < 9" not in lines[loop["line"] - 1]
                ran.update({"inner loops cut" if is_inner else "roots cut": loop["launches"]["cluster"],
                            "overlapped": loop["overlapped"], "recomputed": loop["recomputed"]})


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--count", type=int, default=10)
    parser.add_argument("--show", type=int, metavar="SEED", help="print the program of one seed")
    options = parser.parse_args()
    if options.show is not None:
        print(program([options.show]))
        return True
    seeds, ran = range(options.first, options.first + options.count), Counter()
    with tempfile.TemporaryDirectory() as directory:
        for k in range(0, len(seeds), BATCH):
            check(seeds[k:k + BATCH], Path(directory), ran)
    print(dict(ran))
    return len(ran) == 4 and all(ran.values())


if __name__ == "__main__":
    sys.exit(not main())
