"""Diagnostics, hovers, lenses and Heddle's own requests on a lone file."""
import json
import subprocess
import unittest

from editor import BIN, BLOCKED, PARALLEL, EditorTest, position, words_in

SUMS = """#include <stdio.h>
double a[900][900], *p, *q;
double total(int n)
{
    double sum = 0, t;
    for (int i = 0; i < n; i++) for (int j = 1; j < n; j++) {
        t = a[i][j] = a[i][j - 1] * 2;
        sum += t;
    }
    return sum;
}
void show(int n)
{
    for (int i = 0; i < n; i++)
        printf("%g", total(i) + *p + *q);
}
"""


def without(value, *keys):
    if isinstance(value, dict):
        return {key: without(member, *keys) for key, member in value.items() if key not in keys}
    return [without(member, *keys) for member in value] if isinstance(value, list) else value


class Features(EditorTest):
    def test_both_ends_of_a_dependence(self):
        self.start()
        plain = BLOCKED.replace("    for", "/* 𝛼é */ for").replace("x[i] =", "/* 𝛽 */ größe[i] =")
        plain = plain.replace("*x", "*größe").replace("x[", "größe[")
        for name, text in [("lf.c", plain), ("crlf.c", plain.replace("\n", "\r\n")), ("bom.c", "\ufeff" + plain),
                           ("one.c", "\ufeff" + plain.replace("\n", " "))]:
            uri = self.open(name, text)
            [found] = self.client.diagnostics(uri)
            self.assertEqual((found["source"], found["code"], found["severity"]), ("heddle", "dependence", 2))
            self.assertEqual(words_in(text, found["range"]), "for (int i = 1; i < n; i++)")
            self.assertIn("`größe`", found["message"])
            read, write = (end["location"] for end in found["relatedInformation"])
            self.assertEqual((read["uri"], read["range"]["start"]), (uri, position(text, "größe[i - 1]")))
            self.assertEqual(words_in(text, read["range"]), "größe")
            self.assertEqual(write["range"]["start"], position(text, "= größe"))
            one = position(text, "1] + 1")
            self.client.change(uri, {"range": {"start": one, "end": position(text, "] + 1")}, "text": "0"})
            self.assertEqual(self.client.diagnostics(uri), [])

    def test_other_encodings(self):
        for encoding, column in ("utf-8", 13), ("utf-32", 9):
            result = self.start({"general": {"positionEncodings": ["utf-7", encoding]}})
            self.assertEqual(result["capabilities"]["positionEncoding"], encoding)
            [found] = self.client.diagnostics(self.open("a.c", BLOCKED.replace("    for", "/* 𝛼é */ for")))
            self.assertEqual(found["range"]["start"], {"line": 2, "character": column})

    def test_half_typed_text(self):
        self.start()
        uri = self.open("a.c", BLOCKED)
        self.client.diagnostics(uri)
        self.client.change(uri, {"text": "\nint y = ;\n" + BLOCKED})
        fault, earlier = self.client.diagnostics(uri)
        self.assertEqual(fault["message"], "Heddle cannot analyse this text: expected expression")
        self.assertEqual(fault["range"]["start"], {"line": 1, "character": 8})
        self.assertEqual(earlier["range"]["start"]["line"], 4)
        self.assertEqual(self.ask("heddle/loops", uri)["error"], "expected expression")
        for text in "", "for (", "\0@", BLOCKED[:-3]:
            self.client.change(uri, {"text": text})
            self.assertEqual(len(self.client.diagnostics(uri)), text != "")
        self.client.change(uri, {"text": PARALLEL})
        self.assertEqual(self.verdicts(uri), ["parallel"])
        self.assertEqual((self.folder / "a.c").read_text(), BLOCKED)

    def test_texts_without_a_file(self):
        self.start()
        self.save("size.h", "enum { SIZE = 9 };")
        for uri, text, language in [("untitled:1", BLOCKED, "c"), ("untitled:2", "namespace {}" + BLOCKED, "cpp"),
                                    ((self.folder / "new.c").as_uri(), '#include "size.h"\n' + BLOCKED, "c")]:
            self.client.open(uri, text, language)
            [found] = self.client.diagnostics(uri)
            self.assertEqual(found["relatedInformation"][0]["location"]["uri"], uri)
        self.client.send(method="textDocument/didClose", params={"textDocument": {"uri": uri}})
        last = self.client.receive(lambda message: "version" not in message["params"])
        self.assertEqual(last["params"], {"uri": uri, "diagnostics": []})

    def test_lenses_and_hovers(self):
        self.start({"textDocument": {"hover": {"contentFormat": ["markdown"]}}})
        uri = self.open("a.c", SUMS)
        self.assertEqual([(found["code"], found["severity"]) for found in self.client.diagnostics(uri)][:2],
                         [("dependence", 4), ("io", 3)])
        titles = [lens["command"]["title"] for lens in self.ask("textDocument/codeLens", uri)]
        self.assertRegex(titles[0], r"^parallel · runs on threads · .*reduction\(sum:sum\) private\(j, t\)")
        self.assertEqual(titles[1], "sequential · within a parallel loop · dependence")

        def hover(words):
            return self.ask("textDocument/hover", uri, position=position(SUMS, words))

        self.assertRegex(hover("int i")["contents"]["value"],
                         r"(?s)^\*\*Loop at line 6: parallel\*\*, runs on threads.*decision:.*reduction:\*\* `sum:sum`")
        self.assertIn("flow on `a`, distance (1)", hover("int j")["contents"]["value"])
        self.assertIn("line 15: `printf` does input", hover("printf")["contents"]["value"])
        self.assertIsNone(hover("return"))

    def test_views(self):
        self.start()
        uri = self.open("a.c", SUMS)
        expected = json.loads(subprocess.check_output([BIN / "heddle", "analyze", "--json", self.folder / "a.c"]))
        findings = self.ask("heddle/loops", uri)
        self.assertEqual(without(findings, "location", "version", "settled", "error"), expected)
        self.assertEqual(self.ask("heddle/totals", uri)["totals"], expected["totals"])
        total, show = self.ask("heddle/callGraph", uri)["functions"]
        self.assertEqual(words_in(SUMS, total["location"]["range"]), "total")
        self.assertEqual([(call["callee"], [target["location"] for target in call["definitions"]])
                          for call in show["calls"]], [("total", [total["location"]]), ("printf", [])])
        tree = self.ask("heddle/aliasTree", uri, position=position(SUMS, "printf"))
        self.assertEqual(tree["function"]["name"], "show")
        self.assertEqual(without(tree["aliases"], "location"), expected["functions"][1]["aliases"])
        self.assertIsNone(self.ask("heddle/aliasTree", uri, position=position(SUMS, "#include")))

    def test_previews_of_a_long_file(self):
        """The first answer to each edit is already what the complete analysis then finds."""
        self.start(previewAfterMs=0)
        text = ("#define BACK 0\nint puts(const char *);" + "\n" * 300 + "double next(double x) { return x + 1; }\n"
                + SUMS + PARALLEL.replace("scan", "first").replace("= x[i] + 1", "= next(x[i - BACK])") + BLOCKED
                + "void many(int n, int *to, int *x)\n{\n" + "    for (int i = 0; i < n; i++)\n        x[i]++;\n" * 14
                + "    for (int k = 0; k < n; k++)\n        x[to[k] % 7 + k] = k;\n}\n")
        uri = self.open("a.c", text)
        before = self.ask("heddle/loops", uri, settled=True)
        for old, new in [("#define", "// A remark.\n\n#define"), ("BACK 0", "BACK 1"), ("BACK 1", "BACK 0"),
                         ("{ return x + 1", "{ puts(0); return x + 1"), ("x[i - 1]", "x[i]"),
                         ("    for (int k", "#pragma heddle independent(x)\n    for (int k"),
                         ("independent(x)", "sequential"), ("x[i]++;", "x[i] += x[0];"),
                         ("void show", "void copy(int *x) { while (*x) x++; }\nvoid show")]:
            text = text.replace(old, new, 1)
            self.client.change(uri, {"text": text})
            quick = self.client.ask("heddle/loops", textDocument={"uri": uri})
            settled = self.ask("heddle/loops", uri, settled=True)
            preview = self.client.response(quick)["result"]
            self.assertEqual((preview["settled"], settled["settled"]), (False, True))
            self.assertEqual(preview["loops"], settled["loops"], new)
            self.assertEqual(preview["totals"], settled["totals"], new)
            self.assertCountEqual(preview["functions"], settled["functions"], new)
            self.assertEqual(len({loop["id"] for loop in settled["loops"]}), text.count("for (") + text.count("while"))
            self.assertNotEqual(settled["loops"], before["loops"], new)
            before = settled

    def test_previews_of_changes_from_afar(self):
        self.start(previewAfterMs=0)
        text = ("#define SHOWN 0\n#define APART\n#define AT 999\nextern double g[1000];" + "\n" * 300 + "#if SHOWN\n"
                "void copy(int n, double *APART x, double *APART y) { for (int i = 0; i < n; i++) x[i] = y[i]; }\n"
                "void fill(void) { for (int i = 0; i < 999; i++) g[i] = g[AT]; }\n#endif\n")
        uri = self.open("a.c", text)
        before = self.ask("heddle/loops", uri, settled=True)
        for old, new in ("SHOWN 0", "SHOWN 1"), ("APART", "APART restrict"), ("AT 999", "AT 5"):
            text = text.replace(old, new, 1)
            self.client.change(uri, {"text": text})
            preview, settled = self.ask("heddle/loops", uri), self.ask("heddle/loops", uri, settled=True)
            self.assertEqual((preview["settled"], preview["loops"]), (False, settled["loops"]), new)
            self.assertNotEqual(settled["loops"], before["loops"], new)
            before = settled


if __name__ == "__main__":
    unittest.main()
