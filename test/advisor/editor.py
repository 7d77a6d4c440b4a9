"""What the advisor's tests share: a folder, a server, and an editor's way with texts."""
import json
import re
import sys
import tempfile
import unittest
from pathlib import Path

sys.path[:0] = [str(Path(__file__).resolve().parents[2] / folder) for folder in ("benchmarks", "test")]
from language_client import BIN, Client, framed  # noqa: E402, F401

BLOCKED = """void scan(int n, double *x)
{
    for (int i = 1; i < n; i++)
        x[i] = x[i - 1] + 1;
}
"""
PARALLEL = BLOCKED.replace("i - 1", "i")


def position(text, words):
    """Where the words first stand, in UTF-16."""
    lines = re.split("\r\n|\r|\n", text[:text.index(words)])
    return {"line": len(lines) - 1, "character": len(lines[-1].encode("utf-16-le")) // 2}


def offset(text, place):
    starts = [0] + [match.end() for match in re.finditer("\r\n|\r|\n", text)]
    start = starts[place["line"]]
    return start + len(text[start:].encode("utf-16-le")[:2 * place["character"]].decode("utf-16-le"))


def words_in(text, span):
    return text[offset(text, span["start"]):offset(text, span["end"])]


def edited(text, edits):
    for edit in reversed(sorted(edits, key=lambda edit: offset(text, edit["range"]["start"]))):
        span = edit["range"]
        text = text[:offset(text, span["start"])] + edit["newText"] + text[offset(text, span["end"]):]
    return text


class EditorTest(unittest.TestCase):
    maxDiff = None

    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name).resolve() / "work é"
        self.temporaries = Path(scratch.name) / "tmp"
        self.folder.mkdir()
        self.temporaries.mkdir()

    def launch(self, *arguments):
        self.client = Client(*arguments, TMPDIR=str(self.temporaries))
        self.addCleanup(self.client.close)
        return self.client

    def start(self, capabilities=None, arguments=(), **options):
        return self.launch(*arguments).initialize(capabilities, **options)

    def save(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode())
        return path.as_uri()

    def save_commands(self, names, flags=(), place="compile_commands.json"):
        self.save(place, json.dumps([{"directory": str(self.folder), "file": name,
                                      "arguments": ["cc", *flags, "-c", name]} for name in names]))

    def open(self, name, text):
        uri = self.save(name, text)
        self.client.open(uri, text)
        return uri

    def ask(self, method, uri, **params):
        return self.client.request(method, textDocument={"uri": uri}, **params)

    def verdicts(self, uri):
        findings = self.ask("heddle/loops", uri, settled=True)
        self.assertIsNone(findings["error"])
        return [loop["verdict"] for loop in findings["loops"]]
