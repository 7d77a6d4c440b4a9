"""`heddle profile` on each kind of target, and `heddle analyze --profile`. No test depends on how fast a run is."""
import json
import unittest

from profiled import HAS_MPI, HEAT, ProfileTest, entry, line


class Threads(ProfileTest):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.printed = cls.call("heddle", "profile", "--threads=3", "--args=0.15", "--trace=trace.json", "heat.c", "--",
                               "-fheddle-dvmh=all").stdout
        cls.profile = cls.load()

    def test_costs_add_up(self):
        profile = self.profile
        self.assertEqual((profile["format"], profile["schema"], profile["threads"]), ("heddle profile", 1, 3))
        for part in [profile, *profile["nests"], *profile["intervals"], entry(profile, "steps")]:
            self.assertAlmostEqual(sum(part["costs"].values()) / part["seconds"], 1, 3)
            self.assertLessEqual(part["seconds"], profile["seconds"] * 1.001)
        self.assertAlmostEqual(sum(nest["costs"]["useful"] for nest in profile["nests"]) / profile["costs"]["useful"],
                               1, 3)

    def test_launches_count_for_the_loops_around_them(self):
        sweep, copy, steps = (entry(self.profile, name) for name in ("sweep", "copy", "steps"))
        self.assertEqual(sweep["launches"], {"threads": 20})
        self.assertGreater(sweep["costs"]["useful"], 0)
        self.assertAlmostEqual(steps["costs"]["useful"] / (sweep["costs"]["useful"] + copy["costs"]["useful"]), 1, 3)

    def test_sequential_loops_are_sampled(self):
        inner, outer = entry(self.profile, "random"), entry(self.profile, "churn")
        self.assertGreater(inner["costs"]["sequential"], 0.05)
        self.assertGreaterEqual(outer["seconds"], inner["seconds"])
        self.assertLess(outer["own_seconds"], inner["own_seconds"])
        self.assertRegex(self.printed, rf"heat.c:{line('random')} +churn .* blocked: dependence")

    def test_intervals(self):
        intervals = self.profile["intervals"]
        self.assertEqual(sorted((part["number"], part["count"]) for part in intervals), [(10, 10), (11, 10)])
        self.assertAlmostEqual(sum(part["costs"]["useful"] for part in intervals) /
                               entry(self.profile, "steps")["costs"]["useful"], 1, 2)

    def test_trace(self):
        trace = self.load("trace.json")
        self.assertEqual(trace["otherData"], {"format": "heddle trace", "schema": 1, "dropped_events": 0})
        slices = [event for event in trace["traceEvents"] if event["ph"] == "X"]
        sweeps = [event for event in slices if event["name"] == f"main heat.c:{line('sweep')}"]
        self.assertEqual(sum(event["cat"] == "threads" for event in sweeps), 20)
        self.assertEqual({event["tid"] for event in sweeps if event["cat"] == "useful"}, {1, 2, 3})
        self.assertEqual(sum(event["cat"] == "interval" for event in slices), 20)
        self.assertIn(f"churn heat.c:{line('random')}", {event["name"] for event in slices})
        self.assertTrue(all(event["ts"] >= 0 and event["dur"] >= 0 for event in slices))

    def test_show(self):
        self.assertIn(self.call("heddle", "profile", "--show=heddle-profile.json").stdout, self.printed)

    def analyze(self, text, *words):
        return self.call("heddle", "analyze", "--profile=heddle-profile.json", *words, self.save("other/heat.c", text))

    def test_launches_that_were_not_shared_are_named(self):
        loop = {**entry(self.profile, "sweep"), "seconds": 1, "costs": {"sequential": 0.6, "useful": 0.4}}
        shown = self.call("heddle", "profile", "--show", self.save("alone.json", {**self.profile, "loops": [loop]}))
        self.assertIn("20 launches on threads, mostly on one thread or rank", shown.stdout)

    def test_ranking_follows_loops_that_have_moved(self):
        done = self.analyze("\n\n" + HEAT, "--json")
        timed = sorted((loop for loop in json.loads(done.stdout)["loops"] if "time" in loop),
                       key=lambda loop: loop["time"]["rank"])
        longest = sorted((loop for loop in self.profile["loops"] if "seconds" in loop),
                         key=lambda loop: -loop["seconds"])
        self.assertEqual([loop["line"] - 2 for loop in timed], [loop["line"] for loop in longest])
        self.assertEqual(done.stderr, "")

    def test_table_and_page_of_a_changed_source(self):
        done = self.analyze(HEAT.replace("12345", "54321"))
        self.assertIn("2 changed and 0 went", done.stderr)
        self.assertRegex(done.stdout, rf"line {line('random')} +\d+\.\d% +sequential")
        self.assertIn("before it changed", self.analyze(HEAT.replace("12345", "54321"), "--html=-").stdout)

    def test_unfit_files(self):
        text = json.dumps(self.profile)
        for content, message in [("", "is empty"), (text[:len(text) // 2], "is not JSON at line 1"),
                                 ("[" * 10000, "nesting too deep"), ([], "is no profile of Heddle's"),
                                 ({**self.profile, "schema": 2}, "has version 2 of its format"),
                                 ({**self.profile, "costs": None}, "lacks its loops or its times"),
                                 ({"format": "heddle recording"}, "'heddle profile --recording' makes a profile")]:
            self.save("bad.json", content)
            self.refuses(message, "profile", "--show=bad.json")
            self.refuses(message, "analyze", "--profile=bad.json", "heat.c")
            self.refuses(message, "predict", "bad.json")
            self.refuses(message, "-fheddle-profile=bad.json", "heat.c", program="heddle-cc")
        self.refuses("has none of these loops", "analyze", "--profile=heddle-profile.json",
                     self.save("else.c", "void f(int *p) { while (*p) *p++ = 0; }"))

    def test_odd_members_are_borne(self):
        odd = {**self.profile, "loops": [None, 3, {"seconds": "x"}, *self.profile["loops"]], "nests": [None, []],
               "intervals": [None], "files": 7, "threads": -1}
        self.save("odd.json", "\ufeff" + json.dumps(odd, indent=1).replace("\n", "\r\n"))
        self.assertIn("churn", self.call("heddle", "profile", "--show=odd.json").stdout)
        self.call("heddle", "analyze", "--profile=odd.json", "heat.c")
        self.call("heddle-cc", "-fheddle-profile=odd.json", "-fheddle-scope=file", "-c", "heat.c")

    def test_wrong_calls(self):
        self.refuses("is a source file", "profile", "-o", "heat.c", "heat.c", status=2)
        self.refuses("go together", "profile", "--recording=r", "heat.c", status=2)
        self.refuses("--threads", "profile", "--threads=0", "heat.c", status=2)


class Others(ProfileTest):
    def test_recording_of_an_own_build(self):
        self.call("heddle-cc", "-g", "heat.c", "-o", "heat")
        self.assertEqual(self.call("./heat", HEDDLE_PROFILE="recording.json").stdout, self.call("./heat").stdout)
        self.call("heddle", "profile", "--recording=recording.json", "--executable=heat", "heat.c")
        self.assertEqual(entry(self.load(), "copy")["launches"], {"threads": 20})

    def test_scans_of_indices_are_parallel_work(self):
        self.save("gather.c", """#include <stdlib.h>
            void gather(double *to, double *from, int *index, int n) {
                for (int i = 0; i < n; i++) to[i] = from[index[i]]; }
            int main(int count, char **words) {
                int n = 1 << 18, *index = calloc(n, sizeof(int));
                double *both = calloc(2 * n, sizeof(double));
                gather(both + n, both + count - 1, index, n);
                return both[n]; }""")
        self.call("heddle", "profile", "--threads=2", "gather.c")
        profile = self.load()
        [nest] = profile["nests"]
        self.assertGreater(profile["costs"]["useful"], nest["costs"]["useful"] * 1.001)

    def test_runs_that_fail(self):
        self.save("fails.c", "#include <unistd.h>\nint main(int n, char **w) { if (n > 1) _exit(3); return 4; }")
        self.refuses("ended with status 4", "profile", "-o", "failed.json", "fails.c")
        before = self.load("failed.json")
        self.refuses("status 3 and left no recording", "profile", "-o", "failed.json", "--args=x", "fails.c")
        self.assertEqual(self.load("failed.json"), before)

    def test_device(self):
        printed = self.call("heddle", "profile", "heat.c", "--", "-fheddle-target=cuda-sim").stdout
        profile = self.load()
        self.assertIn("simulated device", printed)
        self.assertEqual(entry(profile, "sweep")["launches"], {"device": 20})
        self.assertGreater(profile["costs"]["transfers"], 0)
        self.assertGreater(profile["bytes"]["to_device"] + profile["bytes"]["from_device"], 0)

    @unittest.skipUnless(HAS_MPI, "needs MPI")
    def test_ranks(self):
        self.call("heddle", "profile", "--ranks=2", "--threads=1", "--scaling", "--trace=trace.json", "heat.c")
        profile = self.load()
        self.assertEqual((profile["ranks"], entry(profile, "sweep")["launches"]), (2, {"cluster": 20}))
        self.assertGreater(entry(profile, "sweep")["costs"]["communication"], 0)
        self.assertEqual({event["pid"] for event in self.load("trace.json")["traceEvents"] if event["ph"] == "X"},
                         {1, 2})
        # A part gets one row from each neighbour in every step; the first of two has only one neighbour.
        row = 254 * 8
        cuts = {cut["parts"]: cut["from_ranks"] for cut in entry(profile["survey"], "sweep", "footprints")["cuts"]}
        self.assertAlmostEqual(cuts[2] / (20 * row), 1, delta=0.15)
        self.assertAlmostEqual(cuts[16] / (40 * row), 1, delta=0.15)


if __name__ == "__main__":
    unittest.main()
