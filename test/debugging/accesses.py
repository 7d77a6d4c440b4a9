"""The levels that follow single iterations and accesses, and the lists that choose loops."""
import os
import re
import unittest

from debugging.session import JACOBI, PLANTED, Session

LEVELS = """#include <stdio.h>
#include <stdlib.h>
#pragma dvm array distribute[block]
static int spread[10];
static int plain[10];
int main(void)
{
#pragma dvm array distribute[block]
    int *heap;
    heap = malloc(10 * sizeof *heap);
    int scalar = 0, parsed = 0;
    sscanf(WRONG == 1 ? "2" : "1", "%d", &parsed);
    for (int i = 0; i < 10 - (WRONG == 5); i++) {
        scalar = parsed > 0 ? i + (WRONG == 2) : 0;
        plain[i] = i + (WRONG == 3);
        spread[i] = i;
        heap[i] = i + (WRONG == 4 && i == 6);
    }
}
"""

DRIFT = """#include <stdio.h>
int main(void)
{
    double x = 0.3;
    for (int i = 0; i < 100; i++)
        x = 4 * x * (1 - x) * FACTOR;
    printf("%.3f\\n", x);
}
"""


class Accesses(Session):
    def test_each_level_sees_more(self):
        self.write(LEVELS)

        def compare(level, wrong, status, *flags):
            return self.debug("--level", level, "--reference-flags", "-DWRONG=0", "--tested-flags", f"-DWRONG={wrong}",
                              flags=flags, status=status)
        self.assertIn("`parsed` differs from the reference when it is read", compare("everything", 1, 1))
        self.assertIn("No difference", compare("writes", 1, 0))
        self.assertIn("`scalar` differs", compare("writes", 2, 1))
        self.assertIn("No difference", compare("distributed", 2, 0))
        self.assertIn("`plain[0]` differs", compare("distributed", 3, 1))
        self.assertIn("No difference", compare("distributed", 3, 0, "-fheddle-dvmh"))
        self.assertIn("`heap[6]` differs", compare("distributed", 4, 1, "-fheddle-dvmh"))
        self.assertIn("No difference", compare("iterations", 4, 0))
        self.assert_has(compare("iterations", 5, 1), "leaves a loop where the reference does not", "i = 8")

    def test_planted_error(self):
        self.write(JACOBI)
        self.assert_finds_plant(self.debug("--level", "everything", "--tested-flags", "-DPLANT", status=1))

    def test_correction(self):
        self.write(DRIFT)
        sides = ["--level", "writes", "--reference-flags", "-DFACTOR=1", "--tested-flags", "-DFACTOR=(1-1e-14)"]
        self.assert_has(self.debug(*sides), "No difference", "100 values within the tolerance took the reference's")
        self.assertIn("`x` differs", self.debug(*sides, "--no-correction", status=1))

    def test_ignored_struct(self):
        self.write("#include <time.h>\nint main(void)\n{\nstruct timespec now;\n"
                   "clock_gettime(CLOCK_MONOTONIC, &now);\nlong start = now.tv_sec * 1000000000 + now.tv_nsec;\n"
                   "return start == 0;\n}\n")
        self.assert_has(self.debug("--level", "everything", status=1), "`now.tv_", "give --ignore")
        self.assertIn("No difference", self.debug("--level", "everything", "--ignore", "other, now"))

    def test_boundaries(self):
        self.write("double a[10][10][10];\nint main(void)\n{\nfor (int i = 0; i < 10; i++)\n"
                   "for (int j = 9; j >= 0; j--)\nfor (int k = 0; k <= 18; k += 2)\n"
                   "if (i != 5) a[i][j][k / 2] = STORED;\nelse\na[i][j][k / 2] = STORED; // inside\n}\n")
        sides = ["--level", "distributed", "--reference-flags", "-DSTORED=1", "--tested-flags", "-DSTORED=1+1e-12"]
        self.assertIn(f"\n{1000 - 8 ** 3} values within", self.debug("--faces", "1", *sides))
        self.assert_has(self.debug("--corners", "2", *sides), f"\n{4 ** 3} values within", self.place("// inside"))

    def test_estimate_and_choice(self):
        self.write(JACOBI)
        self.debug("--estimate", "loops", "--level", "writes")
        lines = (self.folder / "loops").read_text().splitlines()
        inner = f"p.c:{int(self.place(PLANTED)[4:]) - 2}:13"
        row = next(line for line in lines if line.endswith(inner)).split()
        self.assertEqual(row[:2] + row[3:5], ["writes", "all", str(6 * 38), str(6 * 38 * 38)])
        estimated = sum(int(line.split()[2]) for line in lines if line.startswith("writes"))
        recorded = re.search(r"and ([\d.]+) (k|M)B before", self.debug("--record", "t", "--loops", "loops"))
        self.assertAlmostEqual(float(recorded[1]) * {"k": 1e3, "M": 1e6}[recorded[2]] / estimated, 1, delta=0.01)

        def choose(*chosen, status):
            (self.folder / "loops").write_text("\ufeff" + "\r\n".join([*lines[:3], *chosen]))
            return self.debug("--loops", "loops", "--tested-flags", "-DPLANT", status=status)
        self.assert_finds_plant(choose(f"writes\tall 1 2 3 {inner} ", status=1))
        self.assert_has(choose(f"writes corners:1 {inner}", "writes all p.c:1:1", "off all outside", status=0),
                        "No difference", "the list names p.c:1:1")
        self.assertIn("loops:4: 'most' is no level", choose(f"most all {inner}", status=1))
        self.assertIn("cannot be mixed", choose(f"writes all {inner}", "ends all outside", status=1))
        self.assertIn("turns no loop on", choose(status=1))
        self.assertIn("begins with 'heddle-loops 1'", self.debug("--loops", "p.c", status=1))

    def test_lists_as_people_save_them(self):
        self.write(JACOBI, "2 # p.c")
        self.debug("--estimate", "loops")
        text = (self.folder / "loops").read_text()
        (self.folder / "loops").write_text(re.sub(r"(?m)(:\d+)$", r"\1  # hot: 1", text))
        self.assert_finds_plant(self.debug("--loops", "loops", "--tested-flags", "-DPLANT", status=1))
        (self.folder / "loops").write_text(text, "utf-16")
        self.assertIn("as UTF-8", self.debug("--loops", "loops", status=1))
        os.mkfifo(self.folder / "pipe")
        self.assertIn("is a pipe", self.debug("--against", "pipe", status=1))

    def test_choice_of_blocks(self):
        self.write(JACOBI)
        self.debug("--estimate", "loops")
        planted = f"p.c:{int(self.place(PLANTED)[4:]) - 3}:9"
        lines = (self.folder / "loops").read_text().splitlines()
        (self.folder / "loops").write_text("\n".join(line for line in lines if not line.endswith(planted)))
        self.assertIn("`a[13][20]` differs", self.debug("--loops", "loops", "--tested-flags", "-DPLANT", status=1))


if __name__ == "__main__":
    unittest.main()
