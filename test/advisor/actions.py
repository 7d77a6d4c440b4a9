"""Code actions, on text that is not saved."""
import unittest

from editor import BLOCKED, PARALLEL, EditorTest, edited, framed, position
from harness import build_parallel, build_sequential, run, run_forced

SCATTER = """/* 𝛼 é */ void scatter(int n, const int *to, double *x)
{
\tfor (int i = 0; i < n; i++)
\t\tx[to[i] % 7 + i] = i;
}
"""
CALLS = """int rand(void);
double model(double);
void sample(int n, double *x)
{
    if (n) for (int i = 0; i < n; i++)
        x[i] = model(i);
}
"""
SCRATCH = """void rows(int n, double (*restrict a)[64], double *restrict work)
{
    #pragma unroll 2
    for (int i = 0; i < n; i++) {
        for (int j = 0; j < 64; j++)
            work[(int)a[i][j] & 63] = j;
        for (int j = 0; j < 64; j++)
            a[i][j] = work[(int)a[i][j] & 63];
    }
}
"""
DIFFERENCES = """/* 𝛼 é */ double u[999], v[999];
void differences(void)
{
    double last = 0;
    for (int i = 0; i < 999; i++) { u[i] = v[i] - last; last = v[i]; }
}
"""
PROGRAM = """#include <stdio.h>
#include <string.h>
enum { N = 999 };
/* 𝛼 é */ double u[N], v[N], w[N];
int to[N];
int main(void)
{
\tdouble last = 3, sum = 0;
\t/* fill 𝛼 */
\tfor (int i = 0; i < N; i++) {
\t\tv[i] = i * i % 17; // größe
\t\tto[i] = N - 1 - i;
\t}
\t/* differ 𝛼 */ for (int i = 0; i < N; i++) { u[i] = v[i] - last + strlen("𝛽é"); last = v[i]; }
\t/* scatter 𝛼 */ for (int i = 0; i < N; i++)
\t\tw[(to[i] + 2 * i) % N] = u[i];
\tfor (int i = 0; i < N; i++)
\t\tsum = sum / 2 + w[i] * i;
\tprintf("%a %a 𝛾\\n", sum, last);
}"""


class Actions(EditorTest):
    def offers(self, text, words, **context):
        self.text = text
        self.uri = self.save("a.c", "The saved text is another.")
        self.client.open(self.uri, text)
        place = position(text, words)
        actions = self.ask("textDocument/codeAction", self.uri, range={"start": place, "end": place},
                           context={"diagnostics": self.client.diagnostics(self.uri), **context})
        return {action["title"].split(",")[0]: action for action in actions}

    def apply(self, action):
        self.text = edited(self.text, action["edit"]["changes"][self.uri])
        self.client.change(self.uri, {"text": self.text})
        return self.verdicts(self.uri)

    def test_independence(self):
        self.start()
        action = self.offers(SCATTER.replace("\n", "\r\n"), "to[i]")["Assert independent(x)"]
        self.assertEqual((action["kind"], action["diagnostics"][0]["code"]), ("quickfix", "dependence"))
        self.assertEqual(self.apply(action), ["parallel"])
        self.assertIn("{\r\n\t#pragma heddle independent(x)\r\n\tfor", self.text)

    def test_unknown_call(self):
        self.start()
        self.assertEqual(self.apply(self.offers(CALLS, "for")["Assert independent(model)"]), ["parallel"])
        self.assertIn('if (n) _Pragma("heddle independent(model)") for', self.text)

    def test_scratch(self):
        self.start()
        self.assertEqual(self.apply(self.offers(SCRATCH, "for")["Assert private(work)"])[0], "parallel")

    def test_no_assertion_that_must_be_false(self):
        self.start()
        self.assertEqual(self.offers(BLOCKED, "for"), {})
        self.assertEqual(self.offers(CALLS.replace("model(i)", "rand()"), "for"), {})
        counter = "int calls;\n" + CALLS.replace("(double);", "(double x) { return x * ++calls; }")
        self.assertEqual([title for title in self.offers(counter, "for") if "Assert" in title], [])

    def test_rewrite(self):
        self.start()
        [action, *_] = self.offers(DIFFERENCES, "for").values()
        self.assertNotIn("Assert", action["title"])
        self.assertEqual(self.apply(action), ["parallel"])

    def test_directives(self):
        self.start()
        text = "/* 𝛼 é */ double x[999];\n" + PARALLEL.replace("int n, double *x", "void").replace("< n", "< 999")
        for model, directive in ("OpenMP", "#pragma omp parallel for"), ("DVMH", "#pragma dvm parallel"):
            action = self.offers(text, "x[i]")[f"Insert the {model} directives"]
            self.assertEqual(action["kind"], "refactor.rewrite")
            self.assertEqual(self.apply(action), ["parallel"])
            self.assertRegex(self.text, directive + r".*\n *for \(int i")
        self.assertEqual(self.offers(text, "for", only=["quickfix"]), {})
        self.assertEqual(len(self.offers(text, "for", only=["refactor"])), 2)
        self.assertEqual(self.offers(text, "void"), {})

    def test_edited_programs_print_the_same(self):
        self.start()
        source = self.folder / "a.c"
        self.save("a.c", PROGRAM)
        expected = run(build_sequential(self.folder / "before", source))
        text = "\ufeff" + PROGRAM.replace("\n", "\r\n")
        for words, title, flag in [("for (int i = 0; i < N; i++) {", "Insert the DVMH directives", "-fheddle-dvmh"),
                                   ("/* differ", "Use the counter to compute `last`", "-O2"),
                                   ("/* scatter", "Assert independent(w)", "-O2")]:
            with self.subTest(title):
                self.apply(self.offers(text, words)[title])
                self.assertNotRegex(self.text, "[^\r]\n")
                self.save("a.c", self.text)
                output, threaded = run_forced(build_parallel(self.folder / "after", flag, source), [], 3)
                self.assertEqual(output, expected)
                self.assertIn(("a.c", position(self.text, words)["line"] + 1), threaded)

    def test_another_file_changes_meanwhile(self):
        self.start()
        header = self.open("arrays.h", "double u[999], v[999];")
        text = DIFFERENCES.replace("/* 𝛼 é */ double u[999], v[999];", '#include "arrays.h"')
        self.assertTrue(self.offers(text, "for"))
        place = position(text, "for")
        asked = self.client.ask("textDocument/codeAction", textDocument={"uri": self.uri},
                                range={"start": place, "end": place}, context={"diagnostics": []})
        self.client.change(header, {"text": "double u[1000], *const v = u + 1;"})
        self.assertEqual(self.client.response(asked)["result"], [])

    def test_no_edits_after_a_missed_change(self):
        self.start()
        place = position(SCATTER, "for")
        self.offers(SCATTER, "for")
        for miss in (lambda: self.client.write(framed(b'{"method": "textDocument/didChange", "\xff"}')),
                     lambda: self.client.change(self.uri, {"text": " " * (17 << 20)}),
                     lambda: self.client.change(self.uri, {"range": {"start": place}, "text": ""})):
            miss()
            self.client.change(self.uri, {"range": {"start": place, "end": place}, "text": " "})
            self.assertEqual(self.client.diagnostics(self.uri)[0]["code"], "missed-change")
            asked = {"range": {"start": place, "end": place}, "context": {"diagnostics": []}}
            with self.assertRaisesRegex(RuntimeError, "missed a change"):
                self.ask("textDocument/codeAction", self.uri, **asked)
            self.client.send(method="textDocument/didSave", params={"textDocument": {"uri": self.uri}, "text": SCATTER})
            [action] = self.ask("textDocument/codeAction", self.uri, **asked)
            self.assertIn("(x)\n\tfor", edited(SCATTER, action["edit"]["changes"][self.uri]))

    def test_line_directives(self):
        self.start()
        for directive in "#line 50\n", '# line 1 "grammar.y" /* a\nremark */\n', '# 7 "a.c"\n':
            self.assertEqual(self.apply(self.offers(directive + SCATTER, "for")["Assert independent(x)"]), ["parallel"])
            self.assertEqual(self.text, directive + SCATTER.replace("\tfor", "\t#pragma heddle independent(x)\n\tfor"))
            self.assertEqual(self.offers(directive + DIFFERENCES, "for"), {})

    def test_no_directives_without_the_project(self):
        self.save("compile_commands.json", "[{")
        self.start()
        self.assertEqual(self.offers(PARALLEL, "for"), {})

    def test_edits_name_their_version(self):
        self.start({"workspace": {"workspaceEdit": {"documentChanges": True}}})
        [change] = self.offers(SCATTER, "for")["Assert independent(x)"]["edit"]["documentChanges"]
        self.assertEqual(change["textDocument"], {"uri": self.uri, "version": 1})


if __name__ == "__main__":
    unittest.main()
