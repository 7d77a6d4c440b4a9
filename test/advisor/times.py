"""Loops ranked by the times of a profile."""
import json
import subprocess
import unittest

from editor import BIN, BLOCKED, EditorTest, position

SOURCE = BLOCKED + BLOCKED.replace("scan", "rarely")


class Times(EditorTest):
    def save_profile(self, name):
        """`scan` takes 60% of the run, after a loop of another file."""
        self.save("src/a.c", SOURCE)
        analysis = subprocess.run([BIN / "heddle", "analyze", "--json", "src/a.c"], cwd=self.folder, check=True,
                                  capture_output=True)
        hot, cold = json.loads(analysis.stdout)["loops"]
        loops = [{**hot, "seconds": 6, "own_seconds": 6, "costs": {"sequential": 6}}, {**cold, "cold": True},
                 {"file": "b.c", "seconds": 9, "costs": {"sequential": 9}}]
        return self.save(name, json.dumps({"format": "heddle profile", "schema": 1, "costs": {"sequential": 10},
                                           "loops": loops}))

    def lenses(self, uri):
        self.verdicts(uri)
        return [lens["command"]["title"] for lens in self.ask("textDocument/codeLens", uri)]

    def test_nearest_profile(self):
        self.save_profile("heddle-profile.json")
        self.start()
        uri = self.open("src/a.c", "\n" + SOURCE)
        hot, cold = self.client.diagnostics(uri)
        self.assertEqual((hot["severity"], cold["severity"]), (2, 4))
        self.assertIn("Time: #2: 60.0% of the run, 6.00 s.", hot["message"])
        self.assertEqual(self.lenses(uri), ["#2: 60.0% of the run, 6.00 s · sequential · dependence",
                                            "sequential · dependence"])
        hover = self.ask("textDocument/hover", uri, position=position("\n" + SOURCE, "for"))
        self.assertIn("of that: sequential 100%", hover["contents"]["value"])
        self.client.change(uri, {"text": SOURCE.replace("+ 1", "+ 2")})
        self.assertIn("before it changed", self.lenses(uri)[0])
        self.assertEqual([found["severity"] for found in self.client.diagnostics(uri)], [2, 2])

    def test_named_profile_that_is_damaged_and_made_again(self):
        self.save("times.json", "{")
        self.start(profile=str(self.folder / "times.json"))
        uri = self.open("src/a.c", SOURCE)
        fault, *blockers = self.client.diagnostics(uri)
        self.assertEqual((fault["code"], len(blockers)), ("profile", 2))
        self.assertIn("is not JSON", fault["message"])
        change = {"uri": self.save_profile("times.json"), "type": 2}
        self.client.send(method="workspace/didChangeWatchedFiles", params={"changes": [change]})
        self.assertIn("60.0%", self.lenses(uri)[0])
        self.assertNotIn("profile_error", self.ask("heddle/loops", uri))


if __name__ == "__main__":
    unittest.main()
