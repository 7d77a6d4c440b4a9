"""Fortran files, on text that is not saved."""
import unittest

from editor import EditorTest, edited, position, words_in
from harness import FLANG, run

KINDS = """module kinds
  integer, parameter :: dp = kind(1d0)
end module
"""
FIELDS = """module fields
  use kinds
contains
  real(dp) function halved(x)
    real(dp) :: x
    halved = x / 2
  end function
end module
"""
MAIN = """program main
  use fields
  implicit none
  real(dp) :: grid(300, 200), total ! größe 𝛼
  integer :: i, j
  grid = 3
  total = 0
  do j = 2, size(grid, 2) - 1 ! the sweep
    do i = 1, 300
      grid(i, j) = halved(grid(i, j)) + i
      total = total + grid(i, j)
    end do
  end do
  print *, total
end program
"""
BLOCKED = MAIN.replace("halved(grid(i, j))", "halved(grid(301 - i, j - 1))")
FIXED = """      SUBROUTINE SCALE(A, N)
      REAL A(N, N)
CDVM$ PARALLEL (J, I)
      DO 10 J = 1, N
      DO 10 I = 1, N
   10 A(I, J) = A(I, J) * 2
      END
"""


class Fortran(EditorTest):
    def setUp(self):
        super().setUp()
        self.save("kinds.f90", KINDS)
        self.save("fields.f90", FIELDS)
        self.start()

    def loop_at(self, uri, line):
        findings = self.ask("heddle/loops", uri, settled=True)
        self.assertIsNone(findings["error"])
        return next(loop for loop in findings["loops"] if loop["line"] == line)

    def actions(self, uri, text):
        place = position(text, "do j")
        return self.ask("textDocument/codeAction", uri, range={"start": place, "end": place},
                        context={"diagnostics": []})

    def test_findings_follow_the_text(self):
        uri = self.open("main.f90", MAIN)
        loop = self.loop_at(uri, 8)
        self.assertEqual((loop["verdict"], loop["reduction"]), ("parallel", [{"name": "total", "op": "sum"}]))
        hover = self.ask("textDocument/hover", uri, position=position(MAIN, "do j"))
        self.assertIn("sum:total", hover["contents"]["value"])
        self.client.change(uri, {"text": BLOCKED})
        blocker = self.client.diagnostics(uri)[0]
        self.assertEqual(words_in(BLOCKED, blocker["range"]), "do j = 2, size(grid, 2) - 1")
        self.assertIn("`grid`", blocker["message"])
        self.assertEqual(self.actions(uri, BLOCKED), [])
        self.assertEqual(sorted(path.name for path in self.folder.iterdir()), ["fields.f90", "kinds.f90", "main.f90"])

    def test_directives_in_a_project(self):
        self.save("main.f90", BLOCKED)
        self.save_commands(["main.f90", "fields.f90", "kinds.f90"])
        self.check_directives("\r\n")

    def test_directives_in_a_new_file(self):
        self.check_directives("\n")

    def check_directives(self, line_end):
        uri, text = (self.folder / "main.f90").as_uri(), MAIN.replace("\n", line_end)
        self.client.open(uri, text, "fortran")
        results = {action["title"]: edited(text, action["edit"]["changes"][uri]) for action in self.actions(uri, text)}
        self.assertIn(f"  !dvm$ parallel (j, i), reduction(sum(total)){line_end}  do j",
                      results["Insert the DVMH directives"])
        self.assertIn(f"  !$omp parallel do reduction(+:total){line_end}  do j",
                      results["Insert the OpenMP directives"])
        self.save("main.f90", results["Insert the OpenMP directives"])
        run(FLANG, "-fopenmp", "kinds.f90", "fields.f90", "main.f90", cwd=self.folder)
        self.assertEqual(float(run(self.folder / "a.out", OMP_NUM_THREADS="3")), 198 * (450 + 45150))

    def test_unsaved_module(self):
        uri, module = self.open("main.f90", MAIN), self.open("fields.f90", FIELDS)
        self.assertEqual(self.loop_at(uri, 8)["verdict"], "parallel")
        self.client.change(module, {"text": FIELDS.replace("    halved =", "    print *, x\n    halved =")})
        self.assertEqual(self.loop_at(uri, 8)["blockers"][0]["code"], "io")

    def test_views(self):
        uri = self.open("main.f90", MAIN)
        functions = self.ask("heddle/callGraph", uri)["functions"]
        self.assertTrue(any("halved" in function["name"] for function in functions))
        self.assertIn("grid", str(self.ask("heddle/aliasTree", uri, position=position(MAIN, "do j"))["aliases"]))
        self.assertEqual(self.ask("heddle/totals", uri)["not_compiled"], [])

    def test_errors(self):
        uri = self.open("main.f90", MAIN)
        for wrong, message in ("misspelt", "No explicit type"), ("* * 2", "expected"):
            text = MAIN.replace("+ i\n", f"+ {wrong}\n")
            self.client.change(uri, {"text": text})
            error = self.client.diagnostics(uri)[0]
            self.assertEqual(error["range"]["start"]["line"], position(text, wrong)["line"])
            self.assertIn(message, error["message"])

    def test_directives_of_dvmh(self):
        uri = self.open("scale.fdv", FIXED)
        self.assertEqual(self.loop_at(uri, 4)["assertions"][0]["line"], 3)
        text = FIXED.replace("(J, I)", "(J, K)")
        self.client.change(uri, {"text": text})
        error = self.client.diagnostics(uri)[0]
        self.assertEqual(words_in(text, error["range"]), "K")
        self.assertIn("the counter of loop 2", error["message"])

    def test_included_and_untitled_files(self):
        uri = self.save("sizes.inc", "      PARAMETER (N = 3)\n")
        self.client.open(uri, "      PARAMETER (N = 3)\n", "fortran")
        self.assertEqual(self.verdicts(uri), [])
        self.client.open("untitled:1", FIXED, "FortranFixedForm")
        self.assertEqual(self.verdicts("untitled:1"), ["parallel", "parallel"])


if __name__ == "__main__":
    unittest.main()
