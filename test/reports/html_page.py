"""Reads the pages of `heddle analyze --html` as a browser without scripts would."""
import os
import unittest
from html.parser import HTMLParser

from samples import NAME, ROOT, SOURCE, InFolder


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.lines, self.marks, self.words = [], {}, {}, {}
        self.line = self.mark = self.view = None
        self.is_in_code = False
        self.feed(path.read_bytes().decode())

    def handle_starttag(self, tag, attributes):
        attributes = dict(attributes)
        self.tags.append((tag, attributes))
        if attributes.get("class") == "line":
            self.line = attributes["id"]
            self.lines[self.line] = ""
        self.view = attributes["id"] if tag == "section" else self.view
        self.is_in_code |= tag == "code" and self.line is not None
        self.mark = attributes.get("id") if tag == "span" else None

    def handle_endtag(self, tag):
        self.mark = None
        if tag == "code":
            self.line, self.is_in_code = None, False

    def handle_data(self, data):
        self.words.setdefault(self.view, []).append(data.strip())
        if self.is_in_code:
            self.lines[self.line] += data
        if self.mark:
            self.marks[self.mark] = data

    def values(self, *names):
        return [attributes[name] for _, attributes in self.tags for name in names if name in attributes]

    def count(self, tag):
        return sum(name == tag for name, _ in self.tags)


class Html(InFolder):
    def page(self, *arguments, **variables):
        self.analyze("--html", "page.html", *arguments, **variables)
        page = Page(self.folder / "page.html")
        ids = page.values("id")
        self.assertEqual(len(ids), len(set(ids)))
        self.assertLessEqual(set(page.values("href", "xlink:href", "src")), {"#" + name for name in ids})
        self.assertEqual((page.count("script"), page.count("img")), (2, 0))
        return page

    def test_source_stays_text_however_it_is_saved(self):
        for start, end in (("", "\n"), ("\ufeff", "\r\n"), ("", "\r")):
            with self.subTest(start=start, end=end):
                (self.folder / NAME).write_bytes((start + SOURCE.rstrip().replace("\n", end)).encode())
                page = self.page(NAME)
                self.assertEqual(list(page.lines.values()), SOURCE.splitlines())
                self.assertIn(NAME, page.words["source"])
                self.assertEqual(page.marks["f0-7-27"], "=")

    def test_bytes_that_are_not_utf8(self):
        (self.folder / "old.c").write_bytes(b"/* \xe9\x1b */ void f(int *a) { for (;;) a[0] += a[1]; }\n")
        self.assertEqual(self.page("old.c").lines["f0-1"][:10], "/* \ufffd\ufffd */ v")

    def test_arrows_join_the_right_accesses(self):
        page = self.page(NAME)
        line = SOURCE.splitlines()[6].encode()
        write, ahead, behind = (f"f0-7-{line.index(text.encode()) + 1}" for text in ("=", "été[i + 1]", "été[i - 1]"))
        arrows = {(tag["data-kind"], tag["data-from"], tag["data-to"]) for _, tag in page.tags
                  if tag.get("data-to", "").startswith("f0-7-") and "data-kind" in tag}
        self.assertEqual(arrows, {("flow", write, behind), ("anti", ahead, write)})
        self.assertEqual((page.marks[ahead], page.marks[behind]), ("été", "été"))

    def test_command_of_a_rewrite_stays_whole(self):
        name = "a  `b` <c>.c"
        (self.folder / name).write_text("int a[9999], b[9999];\nvoid f(void) {\nfor (int i = 1; i < 9999; i++) {\n"
                                        "a[i] = i;\nb[i] = a[i - 1]; } }\n")
        commands = [words for words in self.page(name).words["source"] if "heddle rewrite" in words]
        self.assertEqual(commands, [f"heddle rewrite --do distribute --at '{name}:3:1' --diff '{name}'"])

    def test_graphs(self):
        page = self.page(NAME)
        self.assertEqual(page.count("svg"), 3)
        self.assertLessEqual({"smooth", "scale", "1 of 1 loop launched"}, set(page.words["calls"]))
        self.assertLessEqual({"été", "out", "b"}, set(page.words["aliases"]))
        self.assertNotIn("transfers", page.values("id"))

    def test_names_of_cpp_in_graphs(self):
        (self.folder / "a.cpp").write_text("template <class T> struct V { T *p; bool operator<(V &o) {\n"
                                           "return *p < *o.p; } };\nbool f(V<int> &a) { return a < a; }\n")
        page = self.page("a.cpp")
        self.assertIn("operator<", page.words["calls"])
        self.assertIn("this->p", page.words["aliases"])

    def test_without_graphviz(self):
        page = self.page(NAME, PATH=os.devnull)
        self.assertEqual(page.count("svg"), 0)
        self.assertIn("install Graphviz", " ".join(page.words["calls"]))

    def test_hoisted_transfers_across_files(self):
        page = self.page(*sorted(ROOT.glob("benchmarks/programs/heat_project/*.c")), "--", "-fheddle-target=cuda-sim")
        self.assertEqual(page.values("class").count("file"), 4)
        self.assertEqual(page.words["source"].count("transfers hoisted out of this loop"), 1)
        self.assertIn("get_actual", page.words["source"])
        self.assertIn("heat_step", page.words["transfers"])

    def test_line_directive_that_names_no_file(self):
        (self.folder / "made.c").write_text('#line 70 "gone.y"\nvoid f(int *a) { for (int i = 0; i < 9; i++) a[i]++; }')
        page = self.page("made.c")
        self.assertIn("This file cannot be read.", page.words["source"])
        self.assertIn("gone.y:70", page.words["loops"])

    def test_no_code(self):
        (self.folder / "empty.c").write_text("")
        self.assertIn("There are no loops", self.page("empty.c").words["source"])


unittest.main()
