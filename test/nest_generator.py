"""Writes C programs of random loop nests, each a function of its seed alone.

A program calls each nest with several sizes and aliasings, and prints a hash of all memory after each call. Counters
stay within a few steps of 0..size and every pointer has a wide margin, so that no access is out of bounds.
"""
import random
from dataclasses import dataclass

PRELUDE = r"""
#include <math.h>
#include <stddef.h>
#include <stdio.h>
#include <string.h>

enum { MARGIN = 1 << 17, SIDE = 96, EDGE = 12, INDICES = 4096 };
typedef struct { T u, v; int tag; } Cell;
typedef struct { int n, ld; T *data; } View;
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define PARAMETERS int n, int m, int ld, T *a, T *b, T *c, T **rows, const int *ix, const int *start, View *view, T *out

static struct { T pool[5 * MARGIN], rows[SIDE][SIDE], results[16]; Cell cells[SIDE]; } memory, initial;
static T grid[SIDE][SIDE], other[SIDE][SIDE], scratch[SIDE], total;
static unsigned bins[16];
static int indices[2][INDICES], starts[SIDE];

static T blend(T x, T y) { return x > y ? x - y : x + y; }
static void put(T *where, T value) { *where = value; }
static unsigned long hash(unsigned long h, const void *bytes, size_t size)
{
    for (size_t i = 0; i + 4 <= size; i += 4) {
        unsigned word;
        memcpy(&word, (const char *)bytes + i, 4);
        h += (word ^ (word >> 15)) * (2 * i + 12345);
    }
    return h * 31;
}

static void exercise(int seed, void nest(PARAMETERS), int largest)
{
    static const int sizes[][2] = {{100, 100}, {97, 47}, {25, 91}, {0, 50}, {4, 7}, {50, 53}, {100, 94}, {47, 0}};
    for (int call = 0; call < 8; call++) {
        int n = largest * sizes[call][0] / 100, m = largest * sizes[call][1] / 100, wide = MAX(n, m);
        memory = initial;
        memcpy(grid, initial.pool, sizeof grid);
        memcpy(other, initial.pool + 1, sizeof other);
        memcpy(scratch, initial.pool + 2, sizeof scratch);
        memset(bins, 0, sizeof bins);
        total = 1;
        T *a = memory.pool + MARGIN, *b = call == 2 ? a : call == 5 ? a + seed % 5 - 2 : a + MARGIN;
        T *c = call == 6 ? b + m : a + 2 * MARGIN, *table[SIDE];
        for (int i = 0; i < SIDE; i++)
            table[i] = memory.rows[call == 5 ? i / 2 : i] + EDGE;
        View view = {n, wide + 9, call == 6 ? a + 1 : memory.pool + 4 * MARGIN};
        nest(n, m, call == 1 ? m / 2 : wide + (call ? 9 : 0), a, b, c, table + EDGE, indices[call % 2] + EDGE,
             starts + EDGE, &view, call == 2 ? a + 3 : memory.results + 15);
        unsigned long h = hash(hash(hash(0, &memory, sizeof memory), grid, sizeof grid), other, sizeof other);
        h = hash(hash(hash(h, scratch, sizeof scratch), bins, sizeof bins), &total, sizeof total);
        printf("%d %d %lx\n", seed, call, h);
    }
}

static void prepare(void)
{
    unsigned state = 1;
    for (T *p = initial.pool; p != initial.pool + 5 * MARGIN; p++)
        *p = VALUE((state = state * 1664525u + 1013904223u) >> 20);
    memcpy(initial.rows, initial.pool + 3, sizeof initial.rows);
    for (int i = 0; i < INDICES; i++) {
        indices[0][i] = (i * 37 + 5) % 79;
        indices[1][i] = i * i % 11;
    }
    for (int i = 0; i < SIDE; i++) {
        starts[i] = i ? starts[i - 1] + i * 7 % 4 / 2 : 0;
        initial.cells[i] = (Cell){initial.pool[i], initial.pool[2 * i], i};
    }
}
"""

# Integers are exact in any order; reals are compared under -fheddle-fp=strict.
ELEMENTS = {
    "integer": "typedef unsigned long T;\n#define VALUE(x) (x)\n#define SCALE 3\n#define ROOT(x) ((x) >> 1)\n",
    "real": "typedef double T;\n#define VALUE(x) ((x) / 4096.0 - 0.4)\n#define SCALE 0.3\n"
            "#define ROOT(x) sqrt(fabs(x))\n",
}
PERIODS = ["n", "m", "view->n"]
SCALARS = ["sum", "low", "high", "last", "carry", "where", "mask", "step"]


@dataclass
class Counter:
    name: str
    is_unsigned: bool
    may_be_negative: bool
    end: str

    def signed(self):
        return f"(int){self.name}" if self.is_unsigned else self.name


class Nest:
    def __init__(self, seed):
        self.seed = seed
        self.random = random.Random(seed)
        self.counters = []
        self.names = 0
        self.depth = self.pick([1, 2, 2, 2, 3, 3])
        # Regular nests reach the affine scheduler; the others try the guards.
        self.is_regular = self.chance(0.45)
        # These have remainders in subscripts and bounds, and loops over the rows of a flat array.
        self.is_periodic = seed % 4 == 3
        self.arrays = self.random.sample(["a", "b", "c", "grid", "other", "rows", "view"], self.pick([3, 4]))
        self.written = self.arrays[:self.pick([1, 1, 2])]

    def chance(self, probability):
        return self.random.random() < probability

    def pick(self, choices):
        return self.random.choice(choices)

    def fresh(self, stem):
        self.names += 1
        return f"{stem}{self.names}"

    def fixed_rest(self):
        """Between -2 and 2."""
        return self.pick(["(m % 2)", "((m + 1) % 2)", "(m & 1)", "(~m & 1)", "((n - m) % 2)", "((n - m) & 1)",
                          "((n - m) % 3)", "(int)((unsigned)(n - m) % 3)", "((view->n + 1) % 3)"])

    def wrapped(self, counter):
        """A remainder by a variable, of an index that may go around it once or more often."""
        i, j = counter.name, self.pick(self.counters).signed()
        is_own = counter.end in PERIODS and self.chance(0.8)
        period = counter.end if is_own else self.pick(PERIODS)
        indices = [i, f"({i} + 1)", f"({i} - 1)", f"({i} + {period})", f"({i} + {period} - 1)", f"({i} + {period} + 1)",
                   f"({i} + {period} / 2)", f"({i} + {j})", f"(2 * {i})"] + [f"({period} - {i})"] * is_own
        return f"({self.pick(indices)} % {period})"

    def index(self, counter, spread):
        """An expression that stays within two of the counter's range."""
        if self.is_periodic and self.chance(0.3):
            return self.wrapped(counter) if self.chance(0.75) else f"({counter.signed()} + {self.fixed_rest()})"
        offset = self.pick([-2, -1, -1, 1, 1, 2]) if self.chance(spread) else 0
        if not self.is_regular and self.chance(0.12):
            i = counter.signed()
            return self.pick([f"ix[{i}]", f"({i} / 2)", f"({i} % 3)", f"({i} & 7)", f"MIN({i} + 1, n)",
                              f"MAX({i} - 1, 0)", f"(({i} + 1) % (n + 1))", "0", "n"])
        if offset < 0:
            return f"({counter.signed()} - {-offset})"
        return f"({counter.name} + {offset})" if offset else counter.name

    def element(self, array, spread):
        counters = list(self.counters)
        if self.chance(spread / 2 + 0.1):
            self.random.shuffle(counters)
        if len(counters) == 3 and array in "abc" and self.chance(0.3):
            i, j, k = (self.index(counter, spread) for counter in counters)
            return f"{array}[((long){i} * ld + (long){j}) * ld + (long){k}]"
        while len(counters) > 2:
            counters.pop(self.pick([0, 1, 2, 2]))
        subscripts = [self.index(counter, spread) for counter in counters]
        if self.is_periodic and array in "abc" and self.chance(0.2):
            row = f"{self.fixed_rest()} * {self.pick(['ld', '80'])} + (int){subscripts[0]}"
            return f"{array}[{row}]" if len(subscripts) == 1 else f"{array}[({row}) * ld + (int){subscripts[1]}]"
        if array not in "abc":
            i, j = subscripts if len(subscripts) == 2 else (subscripts[0], self.pick(["0", "1", "m", subscripts[0]]))
            if array == "view":
                return f"view->data[(int){i} * view->ld + (int){j}]"
            return f"rows[{i}][{j}]" if array == "rows" else f"{array}[{i} + EDGE][{j} + EDGE]"
        if len(subscripts) == 2 and self.chance(0.8):
            is_plain = not any(c.is_unsigned for c in counters) or not (
                spread or any(c.may_be_negative for c in counters) or not self.is_regular)
            cast = "" if is_plain else "(int)"
            return f"{array}[{cast}{subscripts[0]} * {self.pick(['ld', 'ld', 'ld', '80'])} + {cast}{subscripts[1]}]"
        i = self.pick(subscripts)
        return f"{array}[{self.pick([i, i, i, f'2 * {i}', f'n - (int){i}', f'(long){i} + m'])}]"

    def value(self, room=2):
        if room and self.chance(0.7):
            x, y = self.value(room - 1), self.value(room - 1)
            forms = [f"({x} + {y})", f"({x} - {y})", f"({x} * SCALE + {y})", f"(({x} + {y}) * SCALE)"]
            return self.pick(forms if self.is_regular else forms + [f"blend({x}, {y})", f"ROOT({x})"])
        if self.chance(0.1):
            return f"(T){self.pick(self.counters).signed()}"
        may_read_written = self.chance(0.4 if self.is_regular else 0.2)
        return self.element(self.pick(self.arrays if may_read_written else self.arrays[len(self.written):]), 0.4)

    def condition(self):
        i, j = self.pick(self.counters).signed(), self.pick(self.counters).signed()
        affine = [f"{i} > 2", f"{i} + {j} < n", f"{i} != {j} - 1", f"{i} % 2 == 0", "m > 30", f"{i} == n / 2"]
        if self.is_periodic:
            affine += ["n >= m", f"{self.fixed_rest()} == 1", f"{self.wrapped(self.pick(self.counters))} > 0"]
        return self.pick(affine + [f"{self.value(0)} > {self.value(0)}"] * (1 if self.is_regular else 4))

    def assignment(self):
        target = self.element(self.pick(self.written), 0.1)
        return f"{target} {self.pick(['=', '=', '+=', '-='])} {self.value()};"

    def accumulation(self):
        """An inner loop that gathers into a temporary, as in a dot product."""
        t, target = self.fresh("t"), self.element(self.pick(self.written), 0)
        gather = self.loop(lambda: f"{t} += {self.value(0)} * SCALE * {self.value(0)};")
        return f"{{ T {t} = {self.value(0)}; {gather} {target} = {t} * SCALE; }}"

    def private_array(self):
        array, j = self.pick(["scratch", "local"]), self.fresh("j")
        i = self.pick(self.counters).signed()
        filled, used = self.pick([("m", "m"), ("8", "8"), ("m", "n"), ("8", "9"), (f"{i}", f"{i}")])
        return (f"for (int {j} = 0; {j} < {filled}; {j}++) {array}[{j}] = {self.value(1)} + (T){j}; "
                f"for (int {j} = 0; {j} < {used}; {j}++) "
                f"{self.element(self.written[0], 0)} += {array}[{used} - 1 - {j}] * SCALE;")

    def irregular_statement(self):
        x, t, i = self.value(1), self.fresh("t"), self.pick(self.counters).signed()
        target = self.element(self.pick(self.written), 0.1)
        return self.pick([
            f"sum += {x};", f"sum = sum - {x};", f"total += {x};", f"*out += {x};", f"sum = sum * SCALE + {x};",
            f"mask ^= (unsigned)({x} > 0) << ({i} & 7);", f"mask += {x} > SCALE;", f"mask = mask && {x} > 0;",
            f"{{ T {t} = {x}; if ({t} < low) low = {t}; }}", f"{{ T {t} = {x}; high = high > {t} ? high : {t}; }}",
            f"{{ T {t} = {x}; if ({t} {self.pick(['>', '>='])} high) {{ high = {t}; where = {i}; }} }}",
            f"if (b[{i}] {self.pick(['<', '<=', '>'])} b[where]) where = {i};",
            f"last = {x};", f"if ({self.condition()}) last = {x};", f"last = {x}; {target} = last;",
            f"{target} = carry; carry = {x};", f"if (m > 30) last = {x}; {target} = last;",
            f"c[step] = {x}; step += {self.pick([1, 2])};" if self.depth < 3 else f"step += {i};",
            f"bins[ix[{i}] & 15]++;", f"c[ix[{i}]] += {x};", f"put(&{target}, {x});",
            f"memory.cells[{i} + EDGE].u = memory.cells[{i} + EDGE + 1].{self.pick('uv')} + {x};",
            f"memcpy(&{target}, &other[{i} + EDGE][3], sizeof(T));", self.private_array(),
            f"if ({self.condition()}) {self.pick(['continue', 'continue', 'break'])};",
        ])

    def statement(self):
        if self.chance(0.15):
            otherwise = f" else {{ {self.statement()} }}" if self.chance(0.4) else ""
            return f"if ({self.condition()}) {{ {self.statement()} }}{otherwise}"
        if len(self.counters) < self.depth and self.chance(0.3):
            return self.accumulation()
        return self.assignment() if self.is_regular or self.chance(0.45) else self.irregular_statement()

    def body(self):
        if len(self.counters) == self.depth:
            return " ".join(self.statement() for _ in range(self.pick([1, 1, 2, 3])))
        parts = [self.loop(self.body) for _ in range(self.pick([1, 1, 1, 2]))]
        while self.chance(0.25):
            parts.insert(self.random.randint(0, len(parts)), self.statement())
        return " ".join(parts)

    def bounds(self):
        """The first value, the end, and whether either may be negative."""
        low, high = self.pick(["0", "0", "0", "1", "2"]), self.pick(["n", "n", "m", "m", "view->n", "n - 1", "33"])
        if self.counters and self.chance(0.35):
            outer = self.pick(self.counters)
            i = outer.signed()
            options = [(i, high), (f"{i} + 1", high), (low, i), (low, f"{i} + 1")]
            if not self.is_regular:
                options += [(f"start[{i}]", f"start[{i} + 1]"), (low, f"MIN({i} + 2, m)"), (low, f"ix[{i}] / 3")]
            if self.is_periodic and not outer.may_be_negative:
                options += [(low, f"({i} + 1) % n"), (f"{i} % m", high), (f"({i} + n - 1) % n", high)]
            low, high = self.pick(options)
            return low, high, outer.may_be_negative or "-" in high
        if self.chance(0.05):
            low = "-2"
        return low, high, "-" in low + high

    def loop(self, make_body):
        low, high, may_be_negative = self.bounds()
        kind = self.pick(["int"] * 5 + ["long"] + ([] if self.is_regular else ["short"]) +
                         ([] if may_be_negative else ["unsigned", "size_t"]))
        i, stride = self.fresh("i"), self.pick([1] * 8 + [2, 3])
        is_unsigned = kind in ("unsigned", "size_t")
        self.counters.append(Counter(i, is_unsigned, may_be_negative, high))
        body = make_body()
        self.counters.pop()
        outer = self.pick(self.counters) if self.is_periodic and self.counters and self.chance(0.4) else None
        if outer and not (is_unsigned and outer.may_be_negative):
            row, k = f"{outer.signed()} * {self.pick(['ld', 'ld', 'm'])}", self.fresh("k")
            i, low, high, body = k, f"{row} + {low}", f"{row} + {high}", f"{kind} {i} = {k} - {row}; {body}"
        upward = f"for ({kind} {i} = {low}; {i} < {high}; {i} += {stride}) {{ {body} }}"
        downward = (f"for ({kind} {i} = {high}; {i}-- > {low};) {{ {body} }}" if is_unsigned else
                    f"for ({kind} {i} = {high} - 1; {i} >= {low}; {i} -= {stride}) {{ {body} }}")
        forms = [upward] * 6 + [downward]
        if not self.is_regular:
            p = self.fresh("p")
            forms += [f"if ({low} <= {high}) for ({kind} {i} = {low}; {i} != {high}; ++{i}) {{ {body} }}",
                      f"{{ {kind} {i} = {low}; do {{ {body} }} while (++{i} < {high}); }}",
                      f"for (T *{p} = a + {low}; {p} < a + {high}; {p}++) {{ {kind} {i} = {p} - a; {body} }}"]
        return self.pick(forms)

    def time_loop(self):
        """Sweeps that are repeated, perhaps with two pointers swapped in between."""
        sweeps = " ".join(self.loop(self.body) for _ in range(self.pick([1, 2])))
        swap = "T *old = a; a = b; b = old;" if self.chance(0.4) else ""
        return f"for (int time = 0; time < m / {self.pick([3, 8])}; time++) {{ {sweeps} {swap} }}"

    def function(self):
        """The nest's function, on one line."""
        nest = self.time_loop() if self.depth < 3 and self.chance(0.25) else self.loop(self.body)
        if self.is_periodic:
            nest = f"if (n && m) {{ {nest} }}"
        results = " ".join(f"memory.results[{k}] = (T){name};" for k, name in enumerate(SCALARS))
        return (f"__attribute__((noinline)) void nest{self.seed}(PARAMETERS) {{ "
                "T sum = 1, low = 900, high = 0, last = 2, carry = 3, local[SIDE] = {0}; "
                f"int where = 0, step = 0; unsigned mask = 1; {nest} {results} }}")


def program(seeds, element):
    """Returns the text, and for the line of each nest its seed."""
    nests = [Nest(seed) for seed in seeds]
    head = ELEMENTS[element] + PRELUDE
    calls = "".join(f"    exercise({nest.seed}, nest{nest.seed}, {70 if nest.depth < 3 else 35});\n" for nest in nests)
    text = head + "".join(nest.function() + "\n" for nest in nests) + f"int main(void)\n{{\n    prepare();\n{calls}}}\n"
    return text, {head.count("\n") + 1 + k: nest.seed for k, nest in enumerate(nests)}
