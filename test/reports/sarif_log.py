"""Checks the logs of `heddle analyze --sarif` by the rules of SARIF 2.1.0."""
import json
import unittest
from urllib.parse import quote

from samples import NAME, SOURCE, InFolder


def text_at(location):
    region = location["physicalLocation"]["region"]
    return SOURCE.splitlines()[region["startLine"] - 1][region["startColumn"] - 1:]


class Sarif(InFolder):
    def run_of(self, *files):
        log = json.loads(self.analyze("--sarif", "-", *files))
        self.assertEqual(log["version"], "2.1.0")
        return log["runs"][0]

    def test_dependence(self):
        (self.folder / NAME).write_bytes(("\ufeff" + SOURCE.replace("\n", "\r\n")).encode())
        run = self.run_of(self.folder / NAME)
        result = run["results"][0]
        self.assertEqual((result["ruleId"], result["level"]), ("dependence", "warning"))
        self.assertEqual(run["tool"]["driver"]["rules"][result["ruleIndex"]]["id"], "dependence")
        self.assertEqual(run["originalUriBaseIds"]["SRCROOT"]["uri"], self.folder.as_uri() + "/")
        self.assertEqual(result["locations"][0]["physicalLocation"]["artifactLocation"],
                         {"uri": quote(NAME), "uriBaseId": "SRCROOT"})
        self.assertEqual(run["columnKind"], "unicodeCodePoints")
        self.assertEqual([text_at(place)[:10] for place in result["locations"] + result["relatedLocations"]],
                         ["for (int i", "été[i - 1]", "= été[i + "])
        self.assertNotIn(12, [each["locations"][0]["physicalLocation"]["region"]["startLine"]
                              for each in run["results"]])

    def test_one_result_for_each_kind_of_blocker(self):
        (self.folder / "b.c").write_text("#include <stdio.h>\nvoid f(int *restrict a, int *restrict b) {\n"
                                         "for (int i = 1; i < 999; i++) {\na[i] = a[i - 1];\nb[i] = b[i - 1];\n"
                                         "putchar(i); } }")
        related = [(result["ruleId"], sorted((place["physicalLocation"]["region"]["startLine"]
                                              for place in result["relatedLocations"])))
                   for result in self.run_of("b.c")["results"]]
        self.assertEqual(sorted(related), [("dependence", [4, 4, 5, 5]), ("io", [6])])

    def test_names_do_not_become_links_or_placeholders(self):
        (self.folder / "[h].h").write_text("extern int g[999];\nstatic void bump(int i) { g[i] = g[i - 1]; }\n")
        (self.folder / "b.c").write_text('#include "[h].h"\nvoid call(int) __asm__("[a](1){0}");\nvoid f(void) {\n'
                                         "for (int i = 1; i < 999; i++) bump(i);\n"
                                         "for (int i = 1; i < 999; i++) call(i); }")
        in_header, named = self.run_of("b.c")["results"]
        self.assertIn(r"blocked at [\[h\].h:2](1): ", in_header["message"]["text"])
        self.assertIn(r"blocked at [line 5](1): `\[a\](1){{0}}` may", named["message"]["text"])
        self.assertIn(r"`\[a\](1){{0}}` may", named["relatedLocations"][0]["message"]["text"])

    def test_fingerprint_outlasts_edits(self):
        before = self.run_of(NAME)["results"][0]
        (self.folder / NAME).write_bytes(("\n\n" + SOURCE.replace("] * é", "] / é")).encode())
        after = self.run_of(NAME)["results"][0]
        self.assertNotEqual(before["locations"], after["locations"])
        self.assertEqual(before["partialFingerprints"], after["partialFingerprints"])

    def test_file_outside_the_folder(self):
        outside, self.folder = self.folder / NAME, self.folder / "build"
        self.folder.mkdir()
        location = self.run_of(f"../{NAME}")["results"][0]["locations"][0]
        self.assertEqual(location["physicalLocation"]["artifactLocation"], {"uri": outside.as_uri()})

    def test_nothing_blocked(self):
        (self.folder / "b.c").write_text("void f(int *a) { for (int i = 0; i < 999; i++) a[i]++; }")
        run = self.run_of("b.c")
        self.assertEqual((run["results"], run["invocations"]), ([], [{"executionSuccessful": True}]))

    def test_file_that_does_not_compile(self):
        (self.folder / "bad.c").write_text("int f(")
        with self.assertRaisesRegex(AssertionError, "exit status 1"):
            self.analyze("--sarif", "log.sarif", NAME, "bad.c")
        invocation = json.loads((self.folder / "log.sarif").read_text())["runs"][0]["invocations"][0]
        self.assertFalse(invocation["executionSuccessful"])
        place = invocation["toolExecutionNotifications"][0]["locations"][0]
        self.assertEqual(place["physicalLocation"]["artifactLocation"]["uri"], "bad.c")


unittest.main()
