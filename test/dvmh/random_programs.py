"""Runs random DVMH programs, which remap their arrays between nests, against their sequential builds."""
import random

from harness import build_parallel, build_sequential, run, run_counted
from seeded import check_seeded

BATCH, STEPS, SIDE = 4, 12, 36
WAYS = {"threads": ("threads", [None]), "cuda-sim": ("device", [None]), "mpi": ("cluster", [3, 4]),
        "mpi+cuda-sim": ("cluster", [4])}
PRELUDE = f"""#include <stdio.h>
#include <stdlib.h>
#ifndef _DVMH
#define dvmh_get_num_procs(axis) 1
#endif
typedef unsigned long word;
enum {{ N = {SIDE} }};
double weights[] = {{0, 5, 1, 1, 2, 9, 0}};
/* Uneven, with nothing for the second rank. */
static int *sizes_for(int extent)
{{
    static int sizes[8];
    int ranks = dvmh_get_num_procs(1);
    for (int p = 0; p < ranks; extent -= sizes[p++])
        sizes[p] = p + 1 == ranks ? extent : p == 1 ? 0 : extent / 3;
    return sizes;
}}
"""


class Program:
    """Arrays `a`, `b` and `c` are N by N, `v` has N elements, and the template `t` is 2N + 4 by 2N + 4."""

    def __init__(self, seed):
        self.seed, self.random = seed, random.Random(seed)

    def formats(self, choices=("block", "block", "", "multblock(4)", "wgtblock(weights, 7)", "genblock(sizes)")):
        return "".join(f"[{self.random.choice(choices)}]" for _ in range(2))

    def alignment(self, counters):
        forms = ["{}", "{} + 3", "2 * {} + 1", "-{} + N", "(-2) * {} + (2 * N)", "", "5"]
        subscripts = [self.random.choice(forms).format(counter) for counter in counters]
        subscripts += [self.random.choice(["", "N"])] * (2 - len(counters))
        self.random.shuffle(subscripts)
        return "".join(f"[{c}]" for c in counters) + " with t" + "".join(f"[{s}]" for s in subscripts)

    def declaration(self, name):
        mapping = self.random.choice([f"distribute{self.formats(('block', '', 'multblock(4)'))}",
                                      f"align({self.alignment('pq')})"])
        return f"#pragma dvm array {mapping} shadow[2:2][2:2]\n" + self.random.choice(
            [f"static word {name}[N][N];", f"word {name}[N][N];", f"word {name}[n][n];",
             f"word (*{name})[N];\n{name} = malloc(n * sizeof *{name});"])

    def head(self, counter, reach):
        step = self.random.choice([1, 1, 1, 2, 3])
        if self.random.random() < 0.25:
            return f"for ({counter} = n - 1 - {reach}; {counter} >= {reach}; {counter} -= {step})"
        return f"for ({counter} = {reach}; {counter} < n - {reach}; {counter} += {step})"

    def nest(self, array, clauses, body, heads=None):
        heads = heads or f"{self.head('i', 2)}\n{self.head('j', 2)}"
        text = f"#pragma dvm parallel([i][j] on {array}[i][j]) {clauses}\n{heads} {{ {body} }}"
        return f"#pragma dvm region\n{{\n{text}\n}}" if self.random.random() < 0.7 else text

    def near(self, array):
        return f"{array}[i + {self.random.randint(-2, 2)}][j + {self.random.randint(-2, 2)}]"

    def step(self):
        x, y = self.random.sample("abc", 2)
        row = self.random.randrange(SIDE)
        upwards = "for (i = 1; i < n - 1; i++)\nfor (j = 1; j < n - 1; j++)"
        name = self.random.choice([x, "t"])
        return self.random.choice([
            f"sizes = sizes_for({'2 * n + 4' if name == 't' else 'n'});\n"
            f"#pragma dvm redistribute({name}{self.formats()})",
            f"#pragma dvm realign({x}{self.alignment('pq')})",
            f"#pragma dvm realign(v{self.alignment('p')})",
            self.nest(x, f"shadow_renew({y}(corner))", f"{x}[i][j] += {self.near(y)} * 3 + {self.near(y)};"),
            self.nest(x, f"remote_access({y}[{row}][], v[])", f"{x}[i][j] ^= {y}[{row}][j] + v[i];"),
            self.nest(x, f"remote_access({y}[][])", f"{x}[i][j] += {y}[j][i] * 5;"),
            self.nest(x, f"shadow_renew({x})", f"if ((i + j) % 2) {x}[i][j] += {x}[i - 1][j] ^ {x}[i][j + 1];"),
            self.nest(x, f"across({x}[1:1][1:1]) reduction(xor(total))",
                      f"total ^= {x}[i][j] += {x}[i - 1][j] * 3 + {x}[i][j - 1] + {x}[i + 1][j] / 2;", upwards),
            self.nest(x, "private(own) reduction(sum(total), max(top))",
                      f"own[0] = {x}[i][j]; own[1] = i; total += own[j % 2]; if (own[0] > top) top = own[0];"),
            self.nest(x, "reduction(maxloc(top, at))",
                      f"if ({x}[i][j] % 64 > top) top = {x}[i][j] % 64, at = i * n + j;"),
            f"#pragma dvm parallel([i] on v[i]) remote_access({x}[][{row}])\n"
            f"{self.head('i', 0)} v[i] += {x}[i][{row}];",
            f"#pragma dvm get_actual({x})\n{x}[{row}][{self.random.randrange(SIDE)}] += at;\n#pragma dvm actual({x})",
            'printf("%lu %lu %d\\n", total, top, at);\ntop = 0;'])

    def text(self):
        whole = "for (i = 0; i < n; i++)\nfor (j = 0; j < n; j++)"
        return "\n".join([
            f"static void case{self.seed}(int n) {{", "int i, j, at = 0, *sizes;", "word total = 0, top = 0, own[2];",
            f"#pragma dvm template[2 * n + 4][2 * N + 4] distribute{self.formats(('block', 'block', ''))}", "void *t;",
            *map(self.declaration, "abc"), f"#pragma dvm array align({self.alignment('p')})", "static word v[N];",
            *(self.nest(name, "", f"{name}[i][j] = i * {ord(name)} + j * j;", whole) for name in "abc"),
            "for (int round = 0; round < 2; round++) {", *(self.step() for _ in range(STEPS)), "}",
            f"{whole} total = total * 31 + a[i][j] + 3 * b[i][j] + 5 * c[i][j] + v[j];",
            'printf("%lu %lu %d\\n", total, top, at);', "}"])


def program(seeds):
    calls = "".join(f"case{seed}(N - 1 + argc);\n" for seed in seeds)
    cases = "\n".join(Program(seed).text() for seed in seeds)
    return f"{PRELUDE}{cases}\nint main(int argc, char **argv) {{\n{calls}}}"


def check(seeds, targets, scratch):
    source = scratch / "remapping.c"
    source.write_text(program(seeds))
    roots = {n + 1 for n, line in enumerate(source.read_text().splitlines(), 1) if "dvm parallel" in line}
    expected = run(build_sequential(scratch / "sequential", "-O1", source))
    for target in targets:
        parallel = build_parallel(scratch / "parallel", "-O1", "-fheddle-dvmh", f"-fheddle-target={target}", source)
        counter, rank_counts = WAYS[target]
        for ranks in rank_counts:
            output, loops = run_counted(parallel, [], 1 if ranks else 3, "1", ranks)
            assert output == expected, f"{seeds} on {target}, {ranks} ranks:\n{expected}\ngot:\n{output}"
            missing = roots - {loop["line"] for loop in loops if loop["launches"][counter]}
            assert not missing, f"{seeds} on {target}: lines {missing} have no launch under '{counter}'"


if __name__ == "__main__":
    check_seeded(__doc__, WAYS, BATCH, program, check)
