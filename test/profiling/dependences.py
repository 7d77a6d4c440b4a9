"""`heddle profile --dependences`."""
import json
import unittest

from profiled import ProfileTest

SCATTER = r"""#include <stdio.h>
#include <stdlib.h>
enum { N = 200 };
static double a[N], b[N];
static int to[N];
static void blend(int i) { b[to[i]] = b[to[i]] * 0.5 + i; }
static void shift(int i) { a[i] = a[to[i] ? i : N - 1]; }
void (*volatile steps[])(int) = {blend, shift};
int main(int argc, char **argv)
{
    int stride = atoi(argv[1]);
    for (int i = 0; i < N; i++) // proved
        to[i] = (i * stride + 1) % N;
    double sum = 0, last;
    for (int round = 0; round < 3; round++) // rounds
        for (int i = 0; i < N; i++) { // blend
            steps[0](i);
            last = i;
            sum += last;
        }
    for (int i = 0; i < N; i++) // shift
        steps[1](i);
    for (int i = 0; i < 2; i++) // print
        printf("%g %g\n", b[i], sum);
    fputs("x", fopen("log", "a"));
}
"""


def line_with(text):
    return SCATTER[:SCATTER.index(text)].count("\n") + 1


def observed(document, name):
    [loop] = [loop for loop in document["loops"] if loop["line"] == line_with(f"// {name}\n")]
    return loop.get("observed")


def summary(conflict):
    return conflict["kind"], conflict["element"], conflict["first"]["iteration"], conflict["second"]["iteration"]


class Dependences(ProfileTest):
    def profile(self, stride):
        self.save("scatter.c", SCATTER)
        self.save("log", "")
        return self.call("heddle", "profile", "--dependences", "--args", stride, "scatter.c").stdout

    def test_none_seen_is_only_advice(self):
        printed = self.profile(1)
        self.assertEqual(observed(self.load(), "blend"), {"iterations": 600, "conflicts": []})
        self.assertRegex(printed, rf"scatter.c:{line_with('// blend')} +no dependence seen in this run, in 600 iter")
        self.assertIsNone(observed(self.load(), "proved"))
        self.assertIsNone(observed(self.load(), "print"))
        self.assertEqual((self.folder / "log").read_text(), "x")
        findings = self.call("heddle", "analyze", "--json", "--profile", "heddle-profile.json", "scatter.c").stdout
        verdicts = [loop["verdict"] for loop in json.loads(findings)["loops"] if "observed" in loop]
        self.assertEqual(verdicts, ["sequential"] * 3)

    def test_conflicts_name_two_iterations(self):
        printed = self.profile(50)
        [conflict] = observed(self.load(), "blend")["conflicts"]
        self.assertEqual(summary(conflict), ("flow", "b[1]", "0", "4"))
        self.assertEqual((conflict["first"]["file"], conflict["first"]["line"]), ("scatter.c", line_with("void blend")))
        self.assertIn("dependence on `b[1]`: iteration 0 writes at line 6, and iteration 4 reads at line 6", printed)
        self.assertEqual(summary(observed(self.load(), "rounds")["conflicts"][0]), ("flow", "b[1]", "0", "1"))

    def test_anti_dependence(self):
        self.profile(199)
        self.assertEqual([summary(conflict) for conflict in observed(self.load(), "shift")["conflicts"]],
                         [("anti", "a[199]", "1", "199")])


if __name__ == "__main__":
    unittest.main()
