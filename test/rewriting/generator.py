"""Random programs without undefined behaviour, full of what makes a rewrite illegal: aliases, side effects, jumps,
macros, hidden names, and values that outlive their loop."""
import random

PRELUDE = """\
#include <stdio.h>
#include <string.h>
#define AT(array, index) array[index]
#define TWICE(v) ((v) + (v))
#define SUM(l, r) l + r
#define QUIET 0
typedef struct { int size, last, *data; } Box;
static int h, shared[N];
static int mix(int u, int v) { return (u * 3 + v) % 101; }
static int peek(const int *p, int i) { return p[i] + h; }
static int bump(int t) { h = (h + t) % 97; return h; }
static void put(int *p, int i, int t) { if (t % 3 == 0) return; t++; p[i] = t % 89; }
static int first(int n, int k) { for (int i = 0; i < n; i++) if (a[i] > k) return i; return 0; }
"""


class Generator:
    """Counters stay within 2 and N - 3, so a subscript may be off by two."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.labels = 0
        self.arrays = self.random.sample(["a", "b", "c", "shared", "own", *self.pick([], ["p", "q", "box->data"])], 4)
        self.hazards = self.random.choice([0.03, 0.1, 0.25])

    def pick(self, *choices):
        return self.random.choice(choices)

    def is_risky(self):
        return self.random.random() < self.hazards

    def index(self, counters):
        if not counters or self.is_risky():
            return self.pick("0", "3", "k % N" if counters else "1")
        counter = self.pick(counters[-1], *counters)
        return counter + self.pick("", "", "", "", " - 1", " + 1", " - 2") if not self.is_risky() else f"11 - {counter}"

    def element(self, counters):
        if len(counters) > 1 and not self.is_risky():
            row, column = (self.index([counter]) for counter in self.random.sample(counters, 2))
            return self.pick(f"m[{row}][{column}]", f"flat[({row}) * N + {column}]")
        return self.pick("{}[{}]", "{}[{}]", "AT({}, {})").format(self.pick(*self.arrays), self.index(counters))

    def operand(self, counters):
        if self.is_risky():
            return self.pick("g", "h", "t", "u", "k", "i", "box->last", f"peek(b, {self.index(counters)})",
                             "first(n, t)", f"scratch[{self.index(counters)}]")
        return self.pick(self.element(counters), self.element(counters), "7", *counters)

    def value(self, counters, *more):
        left, right = self.operand(counters), self.pick(self.operand(counters), *more, *more)
        return self.pick("({} + {}) % 97", "mix({}, {})", "(TWICE({}) + {}) % 83", "(SUM({}, {}) * 2) % 79",
                         "(char)({} ^ {}) & 63").format(left, right)

    def hazard(self, counters):
        jumps = ["break;", "continue;"] if counters else []
        return self.pick(f"if ({self.operand(counters)} % 5 == 1) {self.pick('return;', *jumps, *jumps)}",
                         f"t = bump({self.operand(counters)});", f"u = opaque({self.operand(counters)}) % 50;",
                         f'printf("%d\\n", {self.operand(counters)});', f"box->last = {self.value(counters)};",
                         f"if ({self.operand(counters)} & 1) {self.pick('t', 'u', 'k', 'h')} = {self.value(counters)};",
                         f"if (QUIET) u = {self.value(counters)};", f"show({self.pick('i', 'j', 'k', 't', 'u')});")

    def with_scratch(self, counters):
        name = "shared" if self.is_risky() else "scratch"
        ranges = ["int s = 0; s < N; s++", "int s = 1; s < n; s++", "int s = n - 1; s >= 0; s--"]
        filled = self.pick(*ranges)
        used = self.pick(*ranges) if self.is_risky() else filled
        fill = self.pick([f"for ({filled})", f"{name}[s] = {self.value(counters, 's')};"],
                         [f"memset({name}, 0, {self.pick('N', 'N', '4')} * sizeof(int));", f"{name}[2] += 5;"])
        target = self.element(counters)
        return [*fill, f"for ({used})", f"{target} = ({target} + {name}[s]) % 97;"]

    def statement(self, counters):
        if self.is_risky():
            return [self.hazard(counters)]
        scalar, element = self.pick("t", "u"), self.element(counters)
        kind = self.random.randrange(14)
        if kind < 2:
            return [f"{scalar} = {self.value(counters)};", f"{element} = {self.value(counters, scalar)};"]
        if kind == 2:
            name = self.pick("t", "g", "w")
            value = self.pick("5", self.element(counters), *counters)
            return ["{", f"int {name} = {value} + 1;", *self.statement(counters), f"{element} = {name} * 2 % 89;", "}"]
        if kind == 3:
            return [f"put({self.pick(*self.arrays)}, {self.index(counters)}, {self.operand(counters)});"]
        if kind == 4:
            return self.random.sample([f"{element} = k % 97;", self.pick("k++;", "k += 3;", "k = k + 2;")], 2)
        if kind == 5:
            return [f"{element} = {scalar};", f"{scalar} = {self.value(counters)};"]
        if kind in (6, 9) and counters:
            return self.with_scratch(counters)
        if kind == 7 and self.is_risky():
            self.labels += 1
            label = f"skip{self.labels}"
            return [f"if ({element} & 1) goto {label};", *self.statement(counters), f"{label}:;"]
        if kind == 8:
            return [f"{scalar} = {self.value(counters)};"]
        return [f"{element} = {self.value(counters)};"]

    def head(self, counter):
        start = self.pick("int ", "int ", "") + counter
        bound = "box->size" if self.is_risky() else "N - 2"
        return self.pick(f"for ({start} = 2; {counter} < n - 2; {counter}++)",
                         f"for ({start} = 2; {counter} < {bound}; ++{counter})",
                         f"for ({start} = n - 3; {counter} >= 2; {counter}--)",
                         f"for ({start} = 3; {counter} <= N - 3; {counter} += 2)")

    def body(self, counters):
        if len(counters) == 1 and self.pick(0, 1):
            return self.loops(counters)
        return [line for _ in range(self.pick(1, 1, 2, 3)) for line in self.statement(counters)]

    def loops(self, counters):
        counter = "ij"[len(counters)]
        counters = [*counters, counter]
        if self.random.randrange(6) == 0:
            step = f"{counter}++;"
            body = [line.replace("continue;", f"{{ {step} continue; }}") for line in self.body(counters)]
            bound = self.pick("", "", f" && {counter} < 7")
            return [f"{counter} = 2;", f"while ({counter} < n - 2{bound}) {{", *body, step, "}"]
        head, copies = self.head(counter), self.pick(1, 2) if len(counters) == 1 else 1
        return [line for _ in range(copies) for line in (head + " {", *self.body(counters), "}")]

    def program(self):
        body = [line for _ in range(2) for line in self.loops([])]
        shown = self.random.sample(["i", "j", "k", "t", "u", "scratch[2]"], self.pick(0, 0, 1, 2))
        pointers = self.pick("a, b", "a, a", "b, c", "m[1], m[2]", "m[1], m[1] + 0")
        return "\n".join([
            PRELUDE, "static void work(int n, int *p, int *q, Box *box)", "{",
            "int i = 2, j = 2, k = 0, t = 1, u = 2, own[N] = {1, 2, 3, 4, 5}, scratch[N] = {9};",
            "static int flat[N * N];", "g = box->size & 7;", *body, *(f"show({name});" for name in shown),
            "for (int s = 0; s < N * N; s++) h = (h * 3 + flat[s] + own[s % N]) % 97;", "}",
            "void run(int n)", "{", f"Box box = {{n - 2, 1, {self.pick('a', 'c')}}};", f"work(n, {pointers}, &box);",
            "show(box.last * 1000 + h);", "}", ""])
