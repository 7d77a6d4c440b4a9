"""Code actions, on text that is not saved."""
import unittest

from editor import BLOCKED, PARALLEL, EditorTest, edited, position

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

    def test_edits_name_their_version(self):
        self.start({"workspace": {"workspaceEdit": {"documentChanges": True}}})
        [change] = self.offers(SCATTER, "for")["Assert independent(x)"]["edit"]["documentChanges"]
        self.assertEqual(change["textDocument"], {"uri": self.uri, "version": 1})


if __name__ == "__main__":
    unittest.main()
