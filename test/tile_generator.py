"""Writes C programs of random affine nests, in the shapes that restructuring acts on.

A program calls each nest with sizes around the edges of tiles and blocks, and prints a hash of all memory after each
call. Every subscript lies between -EDGE and the largest size plus EDGE.
"""
import random

PRELUDE = r"""
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { EDGE = 4 };
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define PARAMETERS int n, int m, int l, int ld, T *a, T *b, T *c, T **rows, T *x, T *work

static void exercise(int seed, void nest(PARAMETERS), int n, int m, int l, int side, int is_aliased)
{
    int ld = side + 2 * EDGE;
    size_t area = (size_t)ld * ld, count = 4 * area + 2 * (size_t)ld;
    T *pool = malloc(count * sizeof *pool), **table = malloc(ld * sizeof *table);
    unsigned state = seed;
    for (size_t i = 0; i < count; i++)
        pool[i] = VALUE((state = state * 1664525u + 1013904223u) >> 20);
    for (int i = 0; i < ld; i++)
        table[i] = pool + 3 * area + (size_t)(ld - 1 - i) * ld + EDGE;
    T *a = pool + EDGE * ld + EDGE, *x = pool + 4 * area + EDGE;
    nest(n, m, l, ld, a, is_aliased ? a : a + area, a + 2 * area, table + EDGE, x, x + ld);
    unsigned long h = 0;
    for (size_t i = 0; i < count; i++) {
        unsigned long bits = 0;
        if (pool[i] == pool[i])
            memcpy(&bits, &pool[i], sizeof(T));
        h = (h ^ bits ^ (h >> 29)) * 0x9e3779b97f4a7c15;
    }
    printf("%d %d %d %d %lx\n", seed, n, m, l, h);
    free(pool);
    free(table);
}
"""

INTEGER = "#define VALUE(v) (v)\n#define SCALE 3\n#define DIVIDE(p, q) ((p) ^ ((q) >> 1))\n"
REAL = "#define VALUE(v) ((v) / 65536.0 - 0.03)\n#define SCALE (T)0.3\n#define DIVIDE(p, q) ((p) / ((q) * (q) + 1))\n"
ELEMENTS = {"integer": [f"typedef {name} T;\n{INTEGER}" for name in ("unsigned long", "unsigned")],
            "real": [f"typedef {name} T;\n{REAL}" for name in ("double", "float")]}
SMALL = [0, 1, 2, 3, 7, 8, 9, 15, 16, 17, 23, 24, 25]
MIDDLE = [17, 23, 25, 31, 32, 33, 47, 48, 49, 63, 65, 95, 97]
LARGE = [191, 192, 193, 215, 217, 255, 256, 257, 511, 512, 513]


class Nest:
    def __init__(self, seed):
        self.seed = seed
        self.random = random.Random(seed)
        self.is_cubic = False

    def chance(self, probability):
        return self.random.random() < probability

    def pick(self, choices):
        return self.random.choice(choices)

    def at(self, array, i, j, turn=0.0):
        if self.chance(turn):
            i, j = j, i
        return f"rows[{i}][{j}]" if array == "rows" else f"{array}[({i}) * ld + ({j})]"

    def near(self, counter, probability=0.5):
        return f"{counter} + {self.pick([-2, -1, -1, 1, 1])}" if self.chance(probability) else counter

    def loop(self, counter, low, high, body, backwards=0.08):
        if self.chance(backwards):
            return f"for (int {counter} = {high} - 1; {counter} >= {low}; {counter}--) {{ {body} }}"
        return f"for (int {counter} = {low}; {counter} < {high}; {counter}++) {{ {body} }}"

    def bounds(self, size, outer, triangular=0.3):
        if outer and self.chance(triangular):
            i = self.pick(outer)
            return self.pick([("0", i), ("0", f"{i} + 1"), (i, size), (f"{i} + 1", size),
                              (f"MAX({i} - 20, 0)", f"MIN({i} + 20, {size})")])
        return self.pick(["0", "0", "1"]), size

    def update(self, target, p, q):
        return self.pick([f"{target} += {p} * {q};", f"{target} -= SCALE * {p} * {q};",
                          f"{target} = {target} * SCALE + ({p} - {q}) * ({p} - {q});",
                          f"{{ T s = {p} + {q}; {target} = MAX({target}, s); }}"])

    def contraction(self):
        result = self.pick(["a", "a", "rows"])
        target = self.at(result, "i", "j", 0.2)
        p = self.at(self.pick(["b", "b", "b", "c", result]), "i", "k", 0.3)
        q = self.at(self.pick(["c", "c", "c", "b", result]), "k", "j", 0.3)
        if self.chance(0.15):
            q = f"({q} * x[k] + (T)j)"
        order = ["i", "j", "k"] if self.chance(0.5) else self.random.sample("ijk", 3)
        sizes = {"i": "n", "j": "m", "k": "l"}
        is_gathered = order[2] == "k" and self.chance(0.5)
        text = self.update("t" if is_gathered else target, p, q)
        for depth in 2, 1, 0:
            text = self.loop(order[depth], *self.bounds(sizes[order[depth]], order[:depth]), text)
            if depth == 2 and is_gathered:
                text = f"T t = {self.pick(['0', target])}; {text} {target} = t * SCALE;"
            elif depth == 2 and order[2] == "k":
                text = " ".join([self.pick(["", f"{target} *= SCALE;"]), text, self.pick(["", f"{target} += 1;"])])
        return text

    def factorization(self):
        self.is_cubic = True
        array = self.pick(["a", "a", "rows"])

        def at(i, j):
            return self.at(array, self.near(i, 0.03), self.near(j, 0.03), 0.03)

        def reduced(end, q, finish):
            if self.chance(0.3):
                return (f"T t = {at('i', 'j')}; {self.loop('k', '0', end, self.update('t', at('i', 'k'), q))} "
                        f"{at('i', 'j')} = t; {finish}")
            return self.loop("k", "0", end, self.update(at("i", "j"), at("i", "k"), q)) + finish

        divide = f"{at('i', 'j')} = DIVIDE({at('i', 'j')}, {at('j', 'j')});"
        form = self.pick(["rows", "rows", "symmetric", "eliminating", "paths"])
        if form == "rows":
            return self.loop("i", "0", "n", self.loop("j", "0", "i", reduced("j", at("k", "j"), divide), 0) +
                             self.loop("j", "i", "n", reduced("i", at("k", "j"), "")), 0)
        if form == "symmetric":
            diagonal = self.loop("k", "0", "i", self.update(at("i", "i"), at("i", "k"), at("i", "k")))
            return self.loop("i", "0", "n", self.loop("j", "0", "i", reduced("j", at("j", "k"), divide)) + diagonal, 0)
        low = "k + 1" if form == "eliminating" else "0"
        factor = f"{at('i', 'k')} = DIVIDE({at('i', 'k')}, {at('k', 'k')});" if form == "eliminating" else ""
        row = self.loop("j", low, "n", self.update(at("i", "j"), at("i", "k"), at("k", "j")))
        return self.loop("k", "0", "n", self.loop("i", low, "n", factor + row), 0)

    def sweep(self, target, source, is_flat):
        def element(array, spread):
            j = self.near("j", spread)
            return f"{array}[{j}]" if is_flat else self.at(array, self.near("i", spread), j)

        terms = " + ".join(element(source, 0.6) for _ in range(self.pick([2, 3, 4])))
        body = f"{element(target, 0)} = SCALE * ({terms}) + {self.pick([element('c', 0), '(T)time', '1'])};"
        if self.chance(0.15):
            body += f" if ({element(target, 0)} > high) high = {element(target, 0)};"
        row = self.loop("j", self.pick("01"), self.pick(["m", "m - 1"]), body)
        return row if is_flat else self.loop("i", self.pick("01"), self.pick(["n", "n - 1"]), row)

    def stencil(self):
        is_flat = self.chance(0.25)
        form = self.pick(["in place", "there and back", "swapped"])
        body = self.sweep("a", "a" if form == "in place" else "b", is_flat)
        if self.chance(0.25):
            body += self.loop("j", "0", "m", f"{self.at('a', '0', 'j')} = x[time];")
        if form == "there and back":
            body += self.sweep("b", "a", is_flat)
        elif form == "swapped":
            body += self.pick(["T *old = a; a = b; b = old;", "T *old = c; c = b; b = a; a = old;"])
        return self.loop("time", "0", "l", body) + " x[0] = a[1];"

    def wavefront(self):
        """Each element needs its neighbours above and to the left."""
        above, left = self.at("a", "i - 1", self.near("j")), self.at("a", "i", f"j - {self.pick([1, 1, 2])}")
        body = f"{self.at('a', 'i', 'j')} = DIVIDE(({above} + {self.at('b', 'i', 'j')}), {left});"
        return self.loop("i", "0", "n", self.loop("j", *self.bounds("m", ["i"], 0.2), body, 0), 0)

    def recurrences(self):
        """A batch of lines, each solved by sweeps through a scalar or a scratch array."""
        is_turned = self.chance(0.5)

        def line(array, j):
            return self.at(array, *((j, "i") if is_turned else ("i", j)))

        if self.chance(0.4):
            step = f"t = t * SCALE + {line('b', 'j')}; {line('a', 'j')} = t;"
            steps = "T t = x[i]; " + self.loop("j", "0", "m", step, 0.3)
        else:
            first = self.pick(["work[0] = x[i];"] * 5 + [""])
            forth = self.loop("j", "1", "m", f"work[j] = DIVIDE({line('b', 'j')}, work[j - 1]);", 0)
            back = self.loop("j", "0", "m - 1", f"{line('a', 'j')} = {line('a', 'j + 1')} * SCALE + work[j];", 0.9)
            steps = f"{self.pick(['', 'T work[520];'] if first else [''])} {first} {forth} {back}"
            steps += self.pick(["", f"{line('c', '0')} = work[MAX(m, 1) - 1];"])
        return self.loop("i", "0", "n", steps)

    def free_nest(self, outer=()):
        """Any nest of three loops with statements at every depth."""
        def element():
            if self.chance(0.2):
                return f"x[{self.near(self.pick(outer), 0.2)}]"
            i, j = self.random.sample(outer, 2) if len(outer) > 1 else (outer[0], self.pick([outer[0], "0"]))
            return self.at(self.pick(["a", "a", "b", "c", "rows"]), self.near(i, 0.2), self.near(j, 0.2))

        parts = []
        if len(outer) < 3:
            counter = "ijk"[len(outer)]
            parts = [self.loop(counter, *self.bounds("nml"[len(outer)], outer), self.free_nest((*outer, counter)))
                     for _ in range(self.pick([1, 1, 1, 2]) if outer else 1)]
        while outer and (not parts or self.chance(0.25)):
            parts.insert(self.random.randint(0, len(parts)), self.update(element(), element(), element()))
        return " ".join(parts)

    def function(self):
        """The nest's function, on one line."""
        shapes = [self.contraction] * 3 + [self.factorization, self.stencil, self.free_nest] * 2
        nest = [*shapes, self.recurrences, self.wavefront][self.seed % 11]()
        return f"__attribute__((noinline)) void nest{self.seed}(PARAMETERS) {{ T high = 0; {nest} x[-1] = high; }}"

    def calls(self):
        for call in range(6):
            sizes = [self.pick(MIDDLE if call else SMALL) for _ in range(3)]
            if call > 2:
                sizes = [self.pick(MIDDLE[:6]) for _ in range(3)]
                sizes[call % 3] = self.pick(LARGE[:3] if self.is_cubic else LARGE)
            yield (f"    exercise({self.seed}, nest{self.seed}, {', '.join(map(str, sizes))}, {max(sizes) + 1}, "
                   f"{int(call == 1)});\n")


def program(seeds, element):
    """Returns the text, and for the line of each nest its seed."""
    nests = [Nest(seed) for seed in seeds]
    head = ELEMENTS[element][seeds[0] // 20 % 2] + PRELUDE
    text = head + "".join(nest.function() + "\n" for nest in nests)
    calls = "".join(call for nest in nests for call in nest.calls())
    return (f"{text}int main(void)\n{{\n{calls}}}\n",
            {head.count("\n") + 1 + k: nest.seed for k, nest in enumerate(nests)})
