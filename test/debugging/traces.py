"""Recorded traces, and those that must be refused."""
import os
import unittest

from debugging.session import CHAOS, JACOBI, Session
from harness import build_parallel


class Traces(Session):
    def test_ends_of_blocks(self):
        self.write(JACOBI)
        self.debug("--record", "t", "--args", "one two")
        self.assertEqual(sorted(os.listdir(self.folder)), ["p.c", "t"])
        output = self.debug("--against", "t", flags=["-fheddle-target=cuda-sim"])
        self.assert_has(output, "No difference", "13 runs", "loops on the device")
        self.write("// An edit that moves every line.\n#define PLANT\n" + JACOBI, "edited.c")
        self.assertIn("is of another program", self.debug("--against", "t", status=1))
        self.assert_finds_plant(self.debug("--against", "t", "--reference-files", "p.c", status=1))

    def test_more_than_the_channel_holds(self):
        self.write(JACOBI)
        size = ["-DN=200"]
        self.assertRegex(self.debug("--record", "full", "--level", "everything", flags=size), r"\d\d\.\d MB before")
        self.assertIn("No difference", self.debug("--against", "full", flags=size))
        output = self.debug("--record", "corners", "--level", "everything", "--corners", "1", flags=size)
        self.assertIn("Statement coverage is 100.0%", output)
        self.assertLess(1000 * (self.folder / "corners").stat().st_size, (self.folder / "full").stat().st_size)
        self.assertIn("error: ", self.debug("--against", "corners", flags=["-DN=199"], status=1))

    def test_refusals(self):
        self.write(JACOBI)
        self.debug("--record", "t", "--args", "5")
        whole = (self.folder / "t").read_bytes()
        self.assertTrue(whole.startswith(b"heddle-trace 1\n\x28\xb5\x2f\xfd"))
        for trace, message in [(whole[:-1], "is cut off"), (whole[:len(whole) // 2], "is cut off"),
                               (whole[:15], "is cut off"), (whole[:14], "is cut off"), (b"", "is not a trace"),
                               (JACOBI.encode(), "is not a trace"),
                               (whole.replace(b"trace 1", b"trace 7", 1), "has format version 7"),
                               (whole[:-9] + bytes([whole[-9] ^ 1]) + whole[-8:], "is damaged")]:
            (self.folder / "bad").write_bytes(trace)
            self.assertIn(message, self.debug("--against", "bad", status=1))
        self.assertIn("No such file", self.debug("--against", "none", status=1))
        self.assertIn("recorded with --args '5'", self.debug("--against", "t", "--args", "6", status=1))
        self.assertIn("another standard input", self.debug("--against", "t", "--input", "p.c", status=1))
        self.write(CHAOS)
        self.assertIn("is not the program", self.debug("--against", "t", status=1))

    def test_another_program_of_the_same_name(self):
        self.write(JACOBI)
        (self.folder / "t").symlink_to("elsewhere")
        self.debug("--record", "t", "--corners", "1")
        self.assertTrue((self.folder / "t").is_symlink())
        self.write(CHAOS)
        self.assertIn("is of another program", self.debug("--against", "t", status=1))

    def test_other_programs_need_no_zstd(self):
        self.write(JACOBI)
        program = build_parallel(self.folder / "p", self.folder / "p.c").read_bytes()
        self.assertIn(b"heddle_launch", program)
        self.assertNotIn(b"zstd", program.lower())
        self.assertNotIn(b"HEDDLE_DEBUG", program)


if __name__ == "__main__":
    unittest.main()
