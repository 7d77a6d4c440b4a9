"""`heddle predict` on profiles whose times are made up, so that each estimate can be worked out by hand."""
import json
import unittest
from xml.etree import ElementTree

from profiled import HAS_MPI, ProfileTest

SIDE, LAUNCHES = 4096, 100
FREE_LINK = {"latency_seconds": 1e-15, "bytes_per_second": 1e20}
IDEAL = {"node": {"cores": 64, "launch_seconds": 1e-15, "core_bytes_per_second": 1e20, "bytes_per_second": 1e20,
                  "fresh_bytes_per_second": 1e20},
         "shared_memory": FREE_LINK, "network": FREE_LINK}


def stencil(threads=1, cut_loops=1, quarters=(1, 1, 1, 1), **shape):
    """One second of sequential code, and nine of a nest whose parts exchange a row with each neighbour."""
    def run(way, threads):
        costs = {"useful": 9 / threads}
        nest = {**place, "way": way, "launches": LAUNCHES, "work": 3e12, "sides": [SIDE, SIDE, 1], "blocks": 1024,
                "stages": 1, "costs": costs, **shape}
        return {"threads": threads, "ranks": 1, "seconds": 1 + 9 / threads, "costs": {**costs, "sequential": 1},
                "peak_bytes": 1e9, "nests": [nest]}
    place, row = {"file": "a.c", "line": 3}, LAUNCHES * 8 * SIDE
    cuts = [{"parts": parts, "from_host": 0, "from_ranks": row * min(2, parts - 1)} for parts in (1, 2, 4, 16, 64)]
    footprint = {**place, "launches": LAUNCHES, "cut_loops": cut_loops, "touched_bytes": 2e10, "written_bytes": 1e10,
                 "cuts": cuts, "quarter_seconds": quarters}
    return {"format": "heddle profile", "schema": 1, "program": "<a&b>.c", "loops": [], **run("threads", threads),
            "survey": {**run("cluster", 1), "footprints": [footprint]}}


def ideal_with(**sections):
    return {**IDEAL, **{name: {**IDEAL.get(name, {}), **section} for name, section in sections.items()}}


class Predicting(ProfileTest):
    def predict(self, profile, machine, *words):
        return self.call("heddle", "predict", self.save("p.json", profile), "--machine", self.save("m.json", machine),
                         *words).stdout

    def estimates(self, series, counts, profile=None, machine=IDEAL):
        text = self.predict(profile or stencil(), machine, "--json", f"--{series}={counts}")
        return json.loads(text)[series]

    def assert_seconds(self, points, expected):
        self.assertEqual([round(point["seconds"], 3) for point in points], [round(time, 3) for time in expected])

    def test_amdahl_from_any_number_of_threads(self):
        for threads in 1, 4:
            points = self.estimates("threads", "64,1,2", stencil(threads))
            self.assert_seconds(points, [10, 5.5, 1 + 9 / 64])
            self.assertAlmostEqual(points[1]["efficiency"], 10 / 11, 4)
        self.assert_seconds(self.estimates("ranks", "2,4096"), [5.5, 1 + 9 / 4096])

    def test_node(self):
        self.assert_seconds(self.estimates("threads", "2", machine=ideal_with(node={"core_speed": 2})), [2.75])
        self.assert_seconds(self.estimates("threads", "64", machine=ideal_with(node={"bytes_per_second": 1e10})), [4])
        # Launches that would not pay stay on one thread.
        self.assert_seconds(self.estimates("threads", "64", machine=ideal_with(node={"launch_seconds": 1})), [10])

    def test_imbalance(self):
        self.assert_seconds(self.estimates("threads", "2,64", stencil(blocks=3)), [7, 4])
        self.assert_seconds(self.estimates("ranks", "2,4", stencil(quarters=(1, 3, 5, 7))), [7.75, 1 + 9 * 7 / 16])
        self.assert_seconds(self.estimates("threads", "64", stencil(pipeline=True, blocks=10, stages=11)),
                            [1 + 9 * 20 / 110])

    def test_shadows_shrink_on_a_grid(self):
        machine = ideal_with(node={"cores": 1}, network={"bytes_per_second": 1e6})
        [rows], [grid] = (self.estimates("ranks", "1024", stencil(cut_loops=loops), machine) for loops in (1, 2))
        self.assertAlmostEqual(rows["costs"]["communication"], LAUNCHES * 2 * SIDE * 8 / 1e6, 3)
        self.assertAlmostEqual(grid["costs"]["communication"], LAUNCHES * 4 * SIDE / 32 * 8 / 1e6, 3)

    def test_bytes_that_are_packed_compared_or_fetched(self):
        profile = stencil()
        machine = ideal_with(node={"core_bytes_per_second": 1e7, "compared_bytes_per_second": 1e6,
                                   "fresh_bytes_per_second": 1e9})
        halves = profile["survey"]["footprints"][0]["cuts"][1]

        def communication():
            return self.estimates("ranks", "2", profile, machine)[0]["costs"]["communication"]
        halves["packed"] = halves["from_ranks"]
        self.assertAlmostEqual(communication(), halves["packed"] * 6 / 1e7, 3)
        halves["compared"] = halves["from_ranks"]
        self.assertAlmostEqual(communication(), halves["packed"] * 16 / 1e7, 3)
        # However often bytes come back, the program has only 1 GB of pages to touch first.
        profile["survey"]["fetched_bytes"] = 1e12
        self.assertAlmostEqual(communication(), halves["packed"] * 16 / 1e7 + 1, 3)

    def test_scans_are_shared(self):
        profile = stencil()
        profile["costs"]["useful"] += 4
        self.assert_seconds(self.estimates("threads", "1,2", profile), [14, 7.5])

    def test_gpus(self):
        gpu = {"operations_per_second": 1e12, "bytes_per_second": 1e20, "link_bytes_per_second": 1e20,
               "launch_seconds": 1e-15}
        self.assert_seconds(self.estimates("gpus", "1,8", machine=ideal_with(gpu=gpu)), [4, 1 + 3 / 8])
        self.assert_seconds(self.estimates("gpus", "1", machine=ideal_with(gpu={**gpu, "bytes_per_second": 5e9})), [7])

    def test_table_and_plot_say_that_they_are_estimates(self):
        table = self.predict(stencil(), {"node": {"cores": 8}}, "--plot=plot.svg")
        self.assertIn("An estimate, not a measurement", table)
        self.assertRegex(table, r"\n +4096 .* sequential, \d+%")
        self.assertIn("assumed: shared_memory, network", table)
        words = " ".join(ElementTree.parse(self.folder / "plot.svg").getroot().itertext())
        self.assertIn("<a&b>.c", words)
        self.assertIn("estimate", words.lower())

    def test_unfit_input(self):
        profile = self.save("p.json", stencil())
        for machine, message in [({"node": {"core": 2}}, "'core' is none of cores"), ({"gpu": 3}, "must be an object"),
                                 ({"node": {"cores": 1.5}}, "whole number above 0"), ({"schema": 9}, "has version 9"),
                                 ({"network": {"bytes_per_second": "fast"}}, "must be a number above 0")]:
            self.refuses(message, "predict", "--machine", self.save("m.json", machine), profile)
        machine = f"--machine={self.save('m.json', IDEAL)}"
        self.refuses("has 64 cores", "predict", machine, "--threads=65", profile, status=2)
        self.refuses("not '2,x'", "predict", machine, "--ranks=2,x", profile, status=2)
        self.refuses("takes one profile", "predict", "heat.c", status=2)
        self.refuses("--scaling", "predict", machine, "--ranks=2", self.save("q.json", {**stencil(), "survey": None}))

    @unittest.skipUnless(HAS_MPI, "needs MPI")
    def test_from_a_run_and_a_measurement(self):
        self.call("heddle", "predict", "--measure=here.json")
        self.assertTrue(all(value > 0 for value in self.load("here.json")["node"].values()))
        self.call("heddle", "profile", "--ranks=1", "heat.c")
        estimates = json.loads(self.call("heddle", "predict", "--machine=here.json", "--json", "--ranks=4").stdout)
        self.assertGreater(estimates["ranks"][0]["costs"]["communication"], 0)


if __name__ == "__main__":
    unittest.main()
