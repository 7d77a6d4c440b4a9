"""How the server finds a file's flags and its program, and follows changes to other files."""
import time
import unittest

from editor import BLOCKED, PARALLEL, EditorTest, edited, position

CALLER = '#include "weight.h"\n' + PARALLEL.replace("x[i] + 1", "weight(x[i - BACK])")
HEADER = "double weight(double);\n#ifndef BACK\n#define BACK 0\n#endif\n"
PURE = "double weight(double x) { return x * x; }\n"
NOISY = "#include <stdio.h>\n/* é */ double weight(double x) { return puts(\"\"); }\n"
LARGE = "".join(f"double f{i}(double x) {{ return x + {i}; }}\n" for i in range(900))
NEEDS_FLAG = BLOCKED.replace("i - 1", "i - BACK")


class Projects(EditorTest):
    def save_project(self, *others):
        self.save("include/weight.h", HEADER)
        self.save("src/weight.c", PURE)
        self.save("src/scan.c", CALLER)
        self.save_commands(["src/scan.c", "src/weight.c", *others], ["-Iinclude"], "build/compile_commands.json")

    def tell_of_changes(self):
        self.client.send(method="workspace/didChangeWatchedFiles", params={"changes": []})

    def test_other_files(self):
        self.save_project("src/broken.c")
        self.save("src/broken.c", "int")
        self.start()
        uri = self.open("src/scan.c", CALLER)
        self.assertEqual(self.verdicts(uri), ["parallel"])
        self.assertEqual(self.ask("heddle/loops", uri)["not_compiled"], [str(self.folder / "src/broken.c")])
        weight = self.save("src/weight.c", "\ufeff" + NOISY)
        self.tell_of_changes()
        self.assertEqual(self.verdicts(uri), ["sequential"])
        scan, callee = self.ask("heddle/callGraph", uri)["functions"]
        self.assertEqual(scan["calls"][0]["definitions"][0]["location"], callee["location"])
        self.assertEqual((callee["location"]["uri"], callee["location"]["range"]["start"], callee["io"]),
                         (weight, position(NOISY, "weight"), True))
        self.client.open(weight, PURE)
        self.assertEqual(self.verdicts(uri), ["parallel"])
        header = self.open("include/weight.h", HEADER)
        self.client.change(header, {"text": HEADER.replace("BACK 0", "BACK 1")})
        self.assertEqual(self.ask("heddle/loops", uri)["loops"][0]["verdict"], "sequential")
        self.client.send(method="textDocument/didClose", params={"textDocument": {"uri": header}})
        self.assertEqual(self.verdicts(uri), ["parallel"])
        totals = self.ask("heddle/totals", uri)
        self.assertEqual((totals["totals"]["files"], totals["totals"]["parallel"]), (2, 1))
        self.assertEqual({file["uri"]: file["totals"]["loops"] for file in totals["files"]}, {uri: 1, weight: 0})

    def test_only_what_changed_is_compiled_again(self):
        self.save_project()
        time.sleep(0.05)  # A file from this very tick of the clock is not cached.
        self.start()
        uri = (self.folder / "src/scan.c").as_uri()
        self.client.open(uri, CALLER)
        self.verdicts(uri)
        before = {path: path.stat().st_ino for path in self.temporaries.glob("*/cache/*.bc")}
        self.client.change(uri, {"text": CALLER + "\n"})
        self.verdicts(uri)
        after = {path: path.stat().st_ino for path in self.temporaries.glob("*/cache/*.bc")}
        self.assertEqual((len(before), len(after), len(before.items() & after.items())), (2, 2, 1))

    def test_a_new_header_hides_another(self):
        self.save_project()
        time.sleep(0.05)
        self.start()
        uri = (self.folder / "src/scan.c").as_uri()
        self.client.open(uri, CALLER)
        self.assertEqual(self.verdicts(uri), ["parallel"])
        nearer = self.save("src/weight.h", HEADER.replace("BACK 0", "BACK 1"))
        self.client.send(method="workspace/didChangeWatchedFiles", params={"changes": [{"uri": nearer, "type": 1}]})
        self.assertEqual(self.verdicts(uri), ["sequential"])

    def test_actions_in_a_large_project(self):
        self.save_project("src/large.c")
        self.save("src/large.c", LARGE)
        text = CALLER.replace("double *x)\n{", "double *restrict x, double *restrict y)\n{\n    double last = 0;")
        text = text.replace("x[i] = weight(x[i - BACK]);", "{ x[i] = last; last = y[i]; }")
        self.start()
        uri, place = self.open("src/scan.c", text), position(text, "for")
        [action] = self.ask("textDocument/codeAction", uri, range={"start": place, "end": place},
                            context={"diagnostics": [], "triggerKind": 2})
        self.client.change(uri, {"text": edited(text, action["edit"]["changes"][uri])})
        self.assertEqual(self.verdicts(uri), ["parallel"])

    def test_previews_in_a_large_project(self):
        self.save_project("src/large.c")
        self.save("src/large.c", LARGE)
        self.start(previewAfterMs=0)
        uri = self.open("src/scan.c", CALLER)
        self.verdicts(uri)
        for text, verdict in [(CALLER.replace("BACK", "1"), "sequential"), (CALLER, "parallel"),
                              ("double f7(double);\n" + CALLER.replace("weight(", "f7("), "parallel")]:
            self.client.change(uri, {"text": text})
            findings = self.ask("heddle/loops", uri)
            self.assertEqual((findings["settled"], findings["loops"][0]["verdict"]), (False, verdict))

    def test_where_flags_come_from(self):
        self.start(fallbackFlags=["-DBACK=1"])
        uri = self.open("deep/er/a.c", NEEDS_FLAG)
        self.assertEqual(self.verdicts(uri), ["sequential"])
        self.save("compile_flags.txt", "\ufeff-std=c11\r\n\r\n-D\r\n BACK=0 \r\n")
        self.tell_of_changes()
        self.assertEqual(self.verdicts(uri), ["parallel"])
        self.save_commands(["deep/er/a.c"], ["-DBACK=2", "-fconserve-stack"], "deep/compile_commands.json")
        self.tell_of_changes()
        self.assertEqual(self.verdicts(uri), ["sequential"])
        self.assertEqual(self.verdicts(self.open("deep/unlisted.c", NEEDS_FLAG.replace("BACK", "BACK + 2"))),
                         ["parallel"])
        self.assertEqual(self.verdicts(self.open("deep/inline.h", "static inline " + NEEDS_FLAG)), ["sequential"])

    def test_a_named_database(self):
        self.save_commands(["a.c"], ["-DBACK=0"], "out/debug/compile_commands.json")
        self.start(arguments=[f"--compile-commands-dir={self.folder}/out/debug"])
        self.assertEqual(self.verdicts(self.open("a.c", NEEDS_FLAG)), ["parallel"])

    def test_a_damaged_database(self):
        self.save("compile_commands.json", "[{")
        self.start()
        uri = self.open("a.c", BLOCKED)
        warning, blocker = self.client.diagnostics(uri)
        self.assertRegex(warning["message"], "without its project: .*compile_commands.json")
        self.assertEqual(blocker["code"], "dependence")
        self.save_commands(["a.c"])
        self.tell_of_changes()
        self.assertEqual(self.client.diagnostics(uri), [blocker])

    def test_an_error_in_a_header(self):
        self.save("bad.h", "\n\nint = 1;\n")
        self.start()
        [fault] = self.client.diagnostics(self.open("a.c", '\n#include "bad.h"\n'))
        self.assertEqual(fault["range"]["start"]["line"], 1)
        self.assertIn("bad.h:3:5: error: expected identifier", fault["message"])

    def test_links(self):
        self.save_project()
        link = self.folder.with_name("link")
        link.symlink_to(self.folder)
        self.start()
        uri = (link / "src/scan.c").as_uri()
        self.client.open(uri, CALLER.replace("BACK", "1"))
        [found] = self.client.diagnostics(uri)
        self.assertEqual((found["code"], found["relatedInformation"][0]["location"]["uri"]), ("dependence", uri))

    def test_one_file_under_two_names(self):
        self.start()
        first, second = self.open("real/a.c", BLOCKED), (self.folder / "link/a.c").as_uri()
        (self.folder / "link").symlink_to("real")
        self.client.open(second, PARALLEL)
        [loop] = self.ask("heddle/loops", first, settled=True)["loops"]
        self.assertEqual((loop["verdict"], loop["location"]["uri"]), ("sequential", first))
        self.assertEqual(self.verdicts(second), ["parallel"])

    def test_lenses_and_hovers_after_a_change_elsewhere(self):
        self.save_project()
        self.start()
        uri, header = self.open("src/scan.c", CALLER), self.open("include/weight.h", HEADER)
        self.verdicts(uri)
        self.client.change(header, {"text": HEADER.replace("BACK 0", "BACK 1")})
        hover = self.ask("textDocument/hover", uri, position=position(CALLER, "for"))["contents"]["value"]
        self.assertRegex(hover, r"(?s)^Loop at line 4: (parallel.*provisional|sequential)")
        self.assertRegex(self.ask("textDocument/codeLens", uri)[0]["command"]["title"], "^sequential")

    def test_an_editor_on_another_machine(self):
        self.save_project()
        self.start(arguments=[f"--path-mappings=/laptop/project={self.folder}"])
        self.client.open("file:///laptop/project/src/scan.c", CALLER)
        functions = self.ask("heddle/callGraph", "file:///laptop/project/src/scan.c")["functions"]
        self.assertEqual([function["location"]["uri"] for function in functions],
                         ["file:///laptop/project/src/scan.c", "file:///laptop/project/src/weight.c"])


if __name__ == "__main__":
    unittest.main()
