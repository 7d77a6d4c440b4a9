"""Holds the findings of every target and command to docs/findings.schema.json."""
import json
import unittest

import jsonschema
from samples import NAME, ROOT, InFolder, harness

SCHEMA = json.loads((ROOT / "docs/findings.schema.json").read_text())
PROGRAMS = ROOT / "benchmarks/programs"


def closed(schema):
    """The schema, refusing members that it does not describe."""
    if isinstance(schema, list):
        return [closed(part) for part in schema]
    if not isinstance(schema, dict):
        return schema
    return {key: closed(part) for key, part in schema.items()} | ({"additionalProperties": False}
                                                                  if "properties" in schema else {})


VALIDATOR = jsonschema.Draft202012Validator(closed(SCHEMA))


class Schema(InFolder):
    def check(self, text):
        findings = json.loads(text)
        VALIDATOR.validate(findings)
        self.assertGreater(len(findings["loops"]), 0)
        self.assertEqual(findings["totals"]["loops"], len(findings["loops"]))
        for loop in findings["loops"]:
            self.assertEqual(len(loop["dependence_ends"]), len(loop["dependences"]))
        return findings

    def test_every_target(self):
        for target in harness.run(harness.BIN / "heddle", "config", "--targets").split():
            with self.subTest(target):
                findings = self.check(self.analyze("--json", *sorted(PROGRAMS.glob("heat_project/*.c")), "--",
                                                   f"-fheddle-target={target}"))
                self.assertEqual(bool(findings["transfers"]), target != "threads")
                self.assertEqual(any("distribution" in loop for loop in findings["loops"]), "mpi" in target)

    def test_every_kind_of_loop(self):
        for name in ("asserted_copies calls_output_and_exits calls_through_pointers pipeline_wavefronts "
                     "reduction_location storage_qualifiers").split():
            with self.subTest(name):
                self.check(self.analyze("--json", ROOT / f"test/cases/{name}.c", "--", "-w"))

    def test_loop_that_is_not_compiled(self):
        (self.folder / "dead.c").write_text("void f(int *a) { if (0) for (;;) ++*a; }")
        self.assertEqual(self.check(self.analyze("--json", "dead.c"))["totals"]["sequential"], 1)

    def test_compiler(self):
        harness.build_parallel(self.folder / "sor", "-O2", PROGRAMS / "sor2d.c", f"-fheddle-report={self.folder}/r")
        self.check((self.folder / "r").read_text())

    def test_plugin_alone_without_debug_information(self):
        harness.run(harness.CLANG, "-O2", "-Xclang", "-disable-llvm-passes", "-emit-llvm", "-c", NAME, "-o", "a.bc",
                    cwd=self.folder)
        tools = harness.run(harness.CLANG, "-print-prog-name=opt").strip()
        self.check(harness.run(tools, "-load-pass-plugin", harness.BIN.parent / "lib/heddle.so", "-disable-output",
                               "-passes=print<heddle>", self.folder / "a.bc"))

    def test_faults_are_refused(self):
        jsonschema.Draft202012Validator.check_schema(SCHEMA)
        findings = self.check(self.analyze("--json", NAME))
        for change in ({"verdict": "fast"}, {"line": "6"}, {"decisions": []}, {"undescribed": 1}):
            self.assertFalse(VALIDATOR.is_valid({**findings, "loops": [findings["loops"][0] | change]}), change)


unittest.main()
