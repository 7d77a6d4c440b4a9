"""Teams that span ranks, beside system calls, signals, crashes, unseen code and the profiler."""
import json
import os
import signal
import subprocess
import tempfile
import unittest
from pathlib import Path

from harness import BIN, CLANG, LOCAL_MPI, run
from teams.program import build, run_on_ranks

INPUTS = Path(__file__).resolve().parent / "inputs"


def attempt(program, *arguments):
    variables = {"OMP_NUM_THREADS": "1", "OMPI_MCA_odls_base_sigkill_timeout": "0"}
    return subprocess.run(["mpirun", "-n", "2", program, *arguments], cwd=program.parent, stdin=subprocess.DEVNULL,
                          env=os.environ | LOCAL_MPI | variables, capture_output=True, text=True, timeout=120)


class Surroundings(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        cls.program = cls.folder / "system"
        cls.regions = build(INPUTS / "system.c", cls.program)

    def test_every_region_spreads(self):
        self.assertEqual([region["runs_on"] for region in self.regions.values()], ["cluster"] * 6)

    def test_system_calls_and_handlers(self):
        run(CLANG, "-w", "-O2", "-fopenmp", INPUTS / "system.c", "-o", self.folder / "plain")
        output, spread = run_on_ranks(self.program, 2, 1, {}, "works")
        self.assertEqual(output, run(self.folder / "plain", "works", cwd=self.folder, OMP_NUM_THREADS="2"))
        self.assertEqual(len(spread & self.regions.keys()), 3)

    def test_crash_on_another_rank(self):
        done = attempt(self.program, "crashes")
        self.assertEqual((done.returncode, done.stderr.count("rank 0 with PID")), (128 + signal.SIGSEGV, 1))

    def test_handler_gets_crash_on_another_rank(self):
        done = attempt(self.program, "catches")
        self.assertEqual(done.returncode, 7)
        self.assertIn("0\ncaught\n", done.stdout)

    def test_error_path_on_another_rank(self):
        done = attempt(self.program, "exits")
        self.assertEqual(done.returncode, 5)
        self.assertIn("0\nthread 1 gives up\n", done.stdout)
        self.assertIn("for good\n", done.stderr)

    def test_success_within_a_region(self):
        for way in "succeeds", "succeeds_first", "times_out":
            with self.subTest(way):
                done = attempt(self.program, way)
                self.assertEqual((done.returncode, done.stdout, done.stderr), (0, "0\nleft 1\n", ""))

    def test_relaxed_update_arrives_without_a_flush(self):
        self.assertEqual(attempt(self.program, "polls").returncode, 0)

    def test_pages_of_one_rank_do_not_travel(self):
        program = self.folder / "jacobi"
        build(INPUTS / "jacobi.c", program)
        run(CLANG, "-O2", "-fopenmp", INPUTS / "jacobi.c", "-o", self.folder / "plain")
        output, _ = run_on_ranks(program, 3, 1, {})
        self.assertEqual(output, run(self.folder / "plain", OMP_NUM_THREADS="1"))
        written_by_others = 200 * 512 * 512 * 8 * 2 // 3
        sent = json.loads(program.with_suffix(".stats").read_text())["bytes"]["between_ranks"]
        self.assertTrue(0 < sent < written_by_others / 8, sent)

    def test_pointers_to_functions_of_libraries(self):
        source = self.folder / "thrown.cpp"
        source.write_text("#include <omp.h>\n#include <stdexcept>\nconst char *name(void *) { return nullptr; }\n"
                          "auto namer = name;\nint main() {\nstd::runtime_error error(\"text\");\n"
                          "std::exception *volatile hidden = &error, *shared = hidden;\nint sum = !namer;\n"
                          "#pragma omp parallel reduction(+ : sum)\nsum += shared->what()[omp_get_thread_num()];\n"
                          "return sum;\n}\n")
        self.assertIn("may come from `std::runtime_error", build(source, self.folder / "thrown")[9]["why"])

    def test_address_that_escapes_as_an_integer(self):
        source = self.folder / "punned.c"
        source.write_text("int *shared;\nint main(void) {\n#pragma omp parallel\n{\nint own;\n"
                          "volatile union { int *pointer; long number; } both = {&own};\n"
                          "shared = (int *)both.number;\n}\n}\n")
        self.assertIn("own variable", build(source, self.folder / "punned", "-O0")[3]["why"])

    def test_assertion_on_another_rank(self):
        done = attempt(self.program, "asserts")
        self.assertEqual(done.returncode, 128 + signal.SIGABRT)
        self.assertRegex(done.stderr, "system: .*go_wrong.*Assertion")

    def test_only_spread_regions_ask_for_equal_addresses(self):
        source = self.folder / "printing.c"
        source.write_text('#include <stdio.h>\nint main(void) {\n#pragma omp parallel\nputs("one");\n}\n')
        self.assertEqual(build(source, self.folder / "printing")[3]["runs_on"], "threads")
        self.assertNotIn(b"HEDDLE_RESTARTED", (self.folder / "printing").read_bytes())
        self.assertIn(b"HEDDLE_RESTARTED", self.program.read_bytes())

    def test_variables_of_unseen_code(self):
        (self.folder / "unseen.c").write_text("int *counter(void) { static int count; return &count; }\n")
        run(CLANG, "-c", "unseen.c", cwd=self.folder)
        source = self.folder / "user.c"
        source.write_text("#include <omp.h>\nint *counter(void);\nint main(void) {\nint *count = counter();\n"
                          "*count = 1;\n#pragma omp parallel num_threads(2)\n"
                          "if (omp_get_thread_num()) ++*count;\nreturn *count;\n}\n")
        build(source, self.folder / "user", self.folder / "unseen.o")
        done = attempt(self.folder / "user")
        self.assertEqual(done.returncode, 2)
        self.assertIn("on rank 0 alone, since 'counter' is linked into the executable", done.stderr)

    def test_threadprivate_variable_of_another_file(self):
        (self.folder / "owner.c").write_text("int own = 3;\n#pragma omp threadprivate(own)\n")
        source = self.folder / "borrower.c"
        source.write_text("#include <omp.h>\n#include <stdio.h>\nextern int own;\n#pragma omp threadprivate(own)\n"
                          "int main(void) {\nint sum = 0;\n#pragma omp parallel reduction(+ : sum)\n"
                          'sum += own += omp_get_thread_num();\nprintf("%d %d", sum, own);\n}\n')
        build(source, self.folder / "borrower", self.folder / "owner.c")
        self.assertEqual(run_on_ranks(self.folder / "borrower", 2, 1, {}), ("7 3", {7}))

    def test_region_that_only_loses_stays_on_rank_0(self):
        source = self.folder / "tiny.c"
        source.write_text("#include <omp.h>\nint main(void) {\nlong sum = 0;\nfor (int i = 0; i < 20000; i++)\n"
                          "#pragma omp parallel reduction(+ : sum)\nsum += omp_get_thread_num();\n"
                          "return sum != 20000;\n}\n")
        build(source, self.folder / "tiny")
        run("mpirun", "-n", 2, "./tiny", cwd=self.folder, HEDDLE_STATS="tiny.stats", OMP_NUM_THREADS="1",
            OMP_WAIT_POLICY="passive", **LOCAL_MPI)
        launches = json.loads((self.folder / "tiny.stats").read_text())["loops"][0]["launches"]
        self.assertGreaterEqual(launches["cluster"], 2)
        self.assertGreater(launches["threads"], 0)

    def test_profile_names_lines_and_variables(self):
        output = run(BIN / "heddle", "profile", "--ranks", "2", "--threads", "1", INPUTS / "traffic.c", "--", "-O2",
                     "-fopenmp", "-fheddle-target=mpi", cwd=self.folder, **LOCAL_MPI)
        rows = {(row["line"], row["variable"]): row
                for row in json.loads((self.folder / "heddle-profile.json").read_text())["pages"]}
        for line, variable in (16, "stack"), (17, "table"), (18, "heap"):
            self.assertGreater(rows[line, variable]["faults"], 0)
            self.assertGreater(rows[line, variable]["bytes"], 450_000)
            self.assertRegex(output, rf"traffic\.c:{line} +{variable} +\d+ ")


if __name__ == "__main__":
    unittest.main()
