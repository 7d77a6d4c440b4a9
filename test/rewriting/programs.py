"""What the tests of `heddle rewrite` share: a program around a piece of code, and the ways to rewrite and run it."""
import json
import subprocess
import textwrap

from harness import BIN, CLANG, run

HEADER = """\
#ifdef __cplusplus
extern "C" {
#endif
#define N 12
extern int a[N], b[N], c[N], m[N][N], g;
extern double x[N], y[N];
void show(double value);
int opaque(int value);
void run(int n);
#ifdef __cplusplus
}
#endif
"""

# `run` is called with sizes that make its loops empty, short and long. `opaque` changes `g` and `c`.
MAIN = r"""
#include "common.h"
#include <stdio.h>
int a[N], b[N], c[N], m[N][N], g;
double x[N], y[N];
void show(double value) { printf("%a\n", value); }
int opaque(int value) { c[0] += ++g; return value + g; }
int main(void)
{
    static const int sizes[] = {0, -3, 1, 2, 7, N};
    for (int s = 0; s < 6; s++) {
        for (int i = 0; i < N; i++) {
            a[i] = (i * 7 + s) % 11, b[i] = (i * 5 + 3) % 13, c[i] = i * i % 7, x[i] = 1.0 / (i + 3), y[i] = i * 0.1;
            for (int j = 0; j < N; j++)
                m[i][j] = (i * 13 + j * 7) % 17;
        }
        run(sizes[s]);
        for (int i = 0; i < N; i++) {
            printf("%d %d %d %a %a %d:", a[i], b[i], c[i], x[i], y[i], g);
            for (int j = 0; j < N; j++)
                printf(" %d", m[i][j]);
            puts("");
        }
    }
}
"""
# A rewrite must not bring in undefined behaviour either.
CHECKED = ["-w", "-fsanitize=undefined", "-fsanitize-trap=all", "-ftrivial-auto-var-init=pattern"]


def prepare(folder):
    (folder / "common.h").write_text(HEADER)
    (folder / "main.c").write_text(MAIN)
    run(CLANG, "-c", "main.c", cwd=folder)


def source_around(code):
    """Code that does not define `run` is its body."""
    if "void run(" not in code:
        code = "void run(int n)\n{\n" + textwrap.indent(code, "    ") + "}\n"
    return '#include "common.h"\n' + code


def output_of(source, flags=()):
    program = source.with_suffix(".exe")
    driver = ["--driver-mode=g++"] * (source.suffix == ".cpp")
    run(CLANG, *driver, *CHECKED, *flags, source, source.parent / "main.o", "-o", program, "-lm")
    return run(program)


def rewrite(source, request, place, flags=()):
    """Returns the new text and None, or None and the reason for the refusal. Without a request, marks are followed."""
    choice = ["--do", request, "--at", f"{source}:{place}"] if request else []
    command = [BIN / "heddle", "rewrite", *choice, "--json", source, "--", *flags]
    done = subprocess.run(command, capture_output=True, text=True, timeout=600)
    if done.returncode:
        assert done.returncode == 1 and " is refused: " in done.stderr, f"status {done.returncode}: {done.stderr}"
        return None, done.stderr
    text = source.read_bytes()
    for edit in reversed(json.loads(done.stdout)["edits"]):
        text = text[:edit["begin"]] + edit["text"].encode() + text[edit["end"]:]
    return text.decode(), None
