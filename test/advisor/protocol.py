"""The server against the specification's base protocol and life cycle, and against bad messages."""
import json
import os
import random
import shutil
import signal
import subprocess
import time
import unittest
from pathlib import Path
from unittest import mock

from editor import BIN, BLOCKED, PARALLEL, EditorTest, framed

PARSE_ERROR, INVALID_REQUEST, METHOD_NOT_FOUND, INVALID_PARAMS = -32700, -32600, -32601, -32602
NOT_INITIALIZED, CANCELLED, CONTENT_MODIFIED = -32002, -32800, -32801
ORIGIN = {"line": 0, "character": 0}


def children(process):
    return [int(word) for word in Path(f"/proc/{process}/task/{process}/children").read_text().split()]


class Protocol(EditorTest):
    def error(self, number):
        return self.client.response(number)["error"]["code"]

    def test_outlasts_an_upgrade(self):
        program = self.folder / "bin/heddle-advisor"
        program.parent.mkdir()
        shutil.copy(BIN / program.name, program)
        for name in ("lib", "include"):
            (self.folder / name).symlink_to(BIN.parent / name)
        with mock.patch("language_client.BIN", program.parent):
            self.start()
        program.unlink()
        self.assertEqual(self.verdicts(self.open("a.c", PARALLEL)), ["parallel"])

    def test_life_cycle(self):
        client = self.launch("--stdio")
        self.assertEqual(self.error(client.ask("heddle/loops")), NOT_INITIALIZED)
        client.open("file:///dropped.c", BLOCKED)
        self.assertEqual(client.initialize()["serverInfo"]["name"], "heddle-advisor")
        self.assertEqual(self.error(client.ask("initialize")), INVALID_REQUEST)
        self.assertEqual(self.error(client.ask("heddle/loops", textDocument={"uri": "file:///dropped.c"})),
                         INVALID_PARAMS)
        pending = client.ask("heddle/loops", textDocument={"uri": self.open("a.c", BLOCKED)})
        self.assertIsNone(client.request("shutdown"))
        self.assertEqual(len(client.response(pending)["result"]["loops"]), 1)
        self.assertEqual(self.error(client.ask("heddle/loops")), INVALID_REQUEST)
        client.send(method="exit")
        self.assertEqual(client.server.wait(60), 0)
        self.assertEqual(list(self.temporaries.iterdir()), [])

    def test_kinds_of_actions_only_for_clients_that_know_them(self):
        self.assertIs(self.start()["capabilities"]["codeActionProvider"], True)
        modern = {"textDocument": {"codeAction": {"codeActionLiteralSupport": {"codeActionKind": {"valueSet": []}}}}}
        self.assertIn("quickfix", self.start(modern)["capabilities"]["codeActionProvider"]["codeActionKinds"])

    def test_other_endings(self):
        for end in (lambda: self.client.send(method="exit"), lambda: self.client.close(),
                    lambda: self.client.server.terminate()):
            self.start()
            self.open("a.c", BLOCKED)
            end()
            self.assertEqual(self.client.server.wait(60), 1)
            self.assertEqual(list(self.temporaries.iterdir()), [])

    def test_wrong_call(self):
        done = subprocess.run([BIN / "heddle-advisor", "--port=1"], capture_output=True, text=True)
        self.assertEqual(done.returncode, 2)
        self.assertIn("there is no option '--port=1'", done.stderr)

    def test_bad_messages(self):
        self.start()
        request = b'{"jsonrpc": "2.0", "id": %s, "method": "shutdown"}'
        for data, code in [(framed(b"{"), PARSE_ERROR), (framed(b""), PARSE_ERROR), (framed(b"{} {}"), PARSE_ERROR),
                           (framed(b'"\xff"'), PARSE_ERROR), (framed(b"{}\0"), PARSE_ERROR),
                           (framed(b"[" * 100000), PARSE_ERROR), (framed(b"[]"), INVALID_REQUEST),
                           (framed(b"null"), INVALID_REQUEST), (framed(b"7"), INVALID_REQUEST),
                           (framed(request % b"{}"), INVALID_REQUEST), (b"Content-Length: -1\r\n\r\n", PARSE_ERROR),
                           (b"Content-Type: text\r\n\r\n{}", PARSE_ERROR),
                           (b"Content-Length: 2\r\nContent-Type: a; charset=latin1\r\n\r\n{}", PARSE_ERROR),
                           (framed(b" " * (17 << 20)), INVALID_REQUEST)]:
            with self.subTest(data[:60]):
                self.client.write(data)
                self.assertEqual(self.error(None), code)
                self.assertEqual(self.error(self.client.ask("$/unknown")), METHOD_NOT_FOUND)
        self.client.send(method="unknown/notification")
        self.client.send(id="text", method="unknown")
        self.assertEqual(self.error("text"), METHOD_NOT_FOUND)
        self.assertEqual([message["params"]["message"] for message in self.client.backlog],
                         ["Heddle takes no message of more than 16 MiB"])

    def test_waiting_requests(self):
        self.start(debounceMs=600000)
        uri = self.open("a.c", BLOCKED)
        document = {"uri": uri}
        self.assertEqual(self.error(self.client.ask("textDocument/hover", textDocument=document)), INVALID_PARAMS)
        self.client.change(uri, {"text": BLOCKED + "\n"})
        first, second = (self.client.ask("textDocument/hover", textDocument=document, position=ORIGIN) for _ in "12")
        self.client.send(method="$/cancelRequest", params={"id": first})
        self.assertEqual(self.error(first), CANCELLED)
        self.client.change(uri, {"text": PARALLEL})
        self.assertEqual(self.error(second), CONTENT_MODIFIED)
        self.assertEqual(self.verdicts(uri), ["parallel"])
        self.assertNotIn(2, [message["params"]["version"] for message in self.client.backlog])

    def stuck_job(self):
        """Opens a text that includes a pipe, and returns its analysis, which waits for that."""
        os.mkfifo(self.folder / "pipe.h")
        self.uri = self.open("a.c", '#include "pipe.h"\n' + BLOCKED)
        return self.next_job()

    def next_job(self, earlier=None):
        while not (jobs := [job for job in children(self.client.server.pid) if job != earlier and children(job)]):
            time.sleep(0.01)
        return jobs[0]

    def test_an_edit_ends_the_analysis(self):
        self.start()
        job = self.stuck_job()
        compiler = children(job)[0]
        self.client.change(self.uri, {"text": PARALLEL})
        self.assertEqual(self.verdicts(self.uri), ["parallel"])
        self.assertFalse(Path(f"/proc/{job}").exists() or Path(f"/proc/{compiler}").exists())

    def test_crashes(self):
        self.start()
        job = self.stuck_job()
        for tries_left in 2, 1, 0:
            os.kill(job, signal.SIGSEGV)
            while Path(f"/proc/{job}").exists():
                time.sleep(0.01)
            job = tries_left and self.next_job(job)
        [fault] = self.client.diagnostics(self.uri)
        self.assertIn("it crashed: Segmentation fault", fault["message"])
        self.client.change(self.uri, {"text": PARALLEL})
        self.assertEqual(self.client.diagnostics(self.uri), [])

    def test_mutated_messages(self):
        """Every request gets an answer, whatever has taken the place of one of its parts."""
        self.start()
        generator = random.Random(1)
        uri = self.open("a.c", BLOCKED)
        span = {"start": ORIGIN, "end": {"line": 1, "character": 1}}
        odd = [None, True, -1, 2 ** 31, 2 ** 70, 1.5, "", "file:", "file://", "file:///%00", "\0\ud800", [], [None], {}]

        def mutated(value):
            if not isinstance(value, (dict, list)) or generator.random() < 0.1:
                return generator.choice(odd)
            key = generator.choice(list(value) if isinstance(value, dict) else range(len(value)))
            value[key] = mutated(value[key])
            return value

        params = json.dumps({"textDocument": {"uri": uri, "version": 2, "languageId": "c", "text": BLOCKED}, "id": 1,
                             "position": ORIGIN, "range": span, "context": {"only": ["quickfix"], "diagnostics": [1]},
                             "contentChanges": [{"range": span, "text": "é\r"}]})
        notifications = ["textDocument/didOpen", "textDocument/didChange", "textDocument/didChange",
                         "textDocument/didSave", "textDocument/didClose", "$/cancelRequest"]
        requests = ["textDocument/hover", "textDocument/codeLens", "textDocument/codeAction", "heddle/loops",
                    "heddle/callGraph", "heddle/aliasTree"]
        for number in range(1000, 1600):
            self.client.send(method=generator.choice(notifications), params=mutated(json.loads(params)))
            self.client.send(id=number, method=generator.choice(requests), params=mutated(json.loads(params)))
        for number in range(1000, 1600):
            self.assertEqual(len(self.client.response(number).keys() & {"result", "error"}), 1)
        self.assertEqual(self.verdicts(self.open("a.c", PARALLEL)), ["parallel"])


if __name__ == "__main__":
    unittest.main()
