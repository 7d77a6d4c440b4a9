"""`-fheddle-profile`: which loops count as cold, which of those lose their launch, and that no bit changes."""
import json
import unittest

from profiled import HEAT, ProfileTest, entry, line

NESTS = ("fill", "sweep", "copy", "total", "buckets")


class Choosing(ProfileTest):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.call("heddle-cc", "-g", "heat.c", "-o", "plain")
        cls.expected = cls.call("./plain", HEDDLE_PROFILE="recording.json", OMP_NUM_THREADS="2").stdout
        cls.profile = cls.profile_with("heddle-profile.json", sweep=10)

    @classmethod
    def profile_with(cls, name, **seconds):
        """From a recording in which these nests have all the time."""
        recording = cls.load("recording.json")
        [rank] = recording["ranks"]
        by_line = {line(nest): time for nest, time in seconds.items()}
        rank["costs"] = [sum(seconds.values()), 0, 0, 0, 0, 0]
        for account in rank["accounts"]:
            account["costs"] = [by_line.get(account.get("line"), 1e-9), 0, 0, 0, 0, 0]
        rank["stacks"] = [{"account": number, "frames": [], "costs": account["costs"]}
                          for number, account in enumerate(rank["accounts"])]
        cls.call("heddle", "profile", "--recording", cls.save("made.json", recording), "--executable=plain", "-o", name,
                 "heat.c")
        return cls.load(name)

    def launched(self, *words, warning=None):
        errors = self.call("heddle-cc", "-fheddle-verify", *words, "-o", "chosen").stderr
        self.assertIn(warning, errors) if warning else self.assertEqual(errors, "")
        self.printed = self.call("./chosen", HEDDLE_STATS="stats.json", OMP_NUM_THREADS="2").stdout
        lines = {loop["line"] for loop in self.load("stats.json")["loops"] if any(loop["launches"].values())}
        return [name for name in NESTS if line(name) in lines]

    def test_the_cold_loops_share_a_budget(self):
        # 64 threads would need 2 s, and each of the two short nests 12 ms or more on one.
        profile = self.profile_with("budget.json", sweep=64, fill=0.006, copy=0.007)
        self.assertEqual([entry(profile, name)["cold"] for name in NESTS], [True, False, False, True, True])
        self.assertEqual({loop["cold"] for loop in profile["loops"] if loop["line"] == line("sweep") + 1}, {False})

    def test_sums_keep_their_launches_and_bits(self):
        self.assertEqual(self.launched("-fheddle-profile=heddle-profile.json", "heat.c"), ["sweep", "total", "buckets"])
        self.assertEqual(self.printed, self.expected)
        self.launched("-O0", "heat.c")
        self.assertNotEqual(self.printed, self.expected, "the order of the sums must show")

    def test_separate_link_of_a_moved_project(self):
        self.save("moved/heat.c", HEAT)
        self.save("moved/p.json", "\ufeff" + json.dumps(self.profile))
        self.call("heddle-cc", "-fheddle-profile=moved/p.json", "-c", "moved/heat.c")
        self.assertEqual(self.launched("heat.o"), ["sweep", "total", "buckets"])
        (self.folder / "moved/p.json").unlink()
        self.assertEqual(self.launched("heat.o", warning="cannot be read as a profile"), list(NESTS))

    def test_changed_source(self):
        self.assertEqual(self.launched("-fheddle-profile=heddle-profile.json", self.save("new/heat.c", HEAT + "\n"),
                                       warning="has changed since"), list(NESTS))

    def test_short_run(self):
        self.profile_with("short.json", sweep=0.01)
        self.assertEqual(self.launched("-fheddle-profile=short.json", "heat.c", warning="too short"), list(NESTS))

    def test_decisions(self):
        def decision(*flags):
            findings = json.loads(self.call("heddle", "analyze", "--json", "heat.c", "--", *flags,
                                            "-fheddle-profile=heddle-profile.json").stdout)
            self.assertEqual(entry(findings, "copy")["verdict"], "parallel")
            return entry(findings, "copy")["decisions"][0]
        self.assertEqual(decision(), {"called_from": None, "runs_on": "sequential",
                                      "why": "it took next to no time in the profile"})
        self.assertEqual(decision("-fheddle-target=cuda-sim")["runs_on"], "device")

    def test_wrong_calls(self):
        self.refuses("needs a file name", "-fheddle-profile=", "heat.c", program="heddle-cc", status=2)
        self.refuses("cannot read the profile 'none'", "-fheddle-profile=none", "heat.c", program="heddle-cc")


if __name__ == "__main__":
    unittest.main()
