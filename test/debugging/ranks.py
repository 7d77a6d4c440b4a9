"""Runs that differ in their number of ranks."""
import unittest

from debugging.session import CHAOS, JACOBI, Session


class Ranks(Session):
    def test_planted_error(self):
        self.write(JACOBI)
        self.assert_finds_plant(self.debug("--ranks", "2", "--tested-flags", "-DPLANT", status=1, OMP_NUM_THREADS="1"))

    def test_trace_from_other_ranks(self):
        self.write(CHAOS)
        self.debug("--record", "t", "--reference-ranks", "2", OMP_NUM_THREADS="1")
        output = self.debug("--against", "t", "--ranks", "3", OMP_NUM_THREADS="1")
        self.assert_has(output, "No difference", "160 runs", "took the reference's", "2 loops on the ranks")


if __name__ == "__main__":
    unittest.main()
