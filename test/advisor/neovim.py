"""Headless Neovim opens a file, shows a blocker, applies the code action, and sees the loop become parallel."""
import os
import re
import subprocess
import unittest
from pathlib import Path

from editor import BIN, EditorTest

HERE = Path(__file__).resolve().parent
PROGRAM = """#include <stdio.h>
enum { N = 999 };
double u[N], v[N];
int main(void)
{
    double last = 0;
    /* Δv 𝛼 */ for (int i = 0; i < N; i++) { u[i] = v[i] - last; last = v[i]; }
    printf("%g\\n", u[7]);
}
"""
FORTRAN = """      subroutine scan(n, x)
      real x(n)
      do i = 2, n
        x(i) = x(i - 1) + 1
      end do
      end
"""


class Neovim(EditorTest):
    def session(self, name, text, command):
        """Runs a command in Neovim, which has the manual's set-up."""
        manual = (HERE.parents[1] / "docs/editor.md").read_text()
        self.save("init.lua", re.search(r"```lua\n(.*?)```", manual, re.DOTALL)[1])
        self.save(name, text)
        homes = {f"XDG_{kind}_HOME": str(self.temporaries) for kind in ("CONFIG", "DATA", "CACHE", "STATE")}
        done = subprocess.run(["nvim", "--headless", "-u", "init.lua", "-c", command, name],
                              cwd=self.folder, env={**os.environ, **homes, "PATH": f"{BIN}:{os.environ['PATH']}"},
                              stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=500)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        return done

    def test_fortran(self):
        show = ("lua vim.wait(60000, function() return #vim.diagnostic.get(0) > 0 end) "
                "io.stdout:write((vim.diagnostic.get(0)[1] or { message = 'none' }).message) vim.cmd('quitall!')")
        for name in "a.f90", "a.fdv":
            self.assertIn("an element of `x`", self.session(name, FORTRAN, show).stdout)

    def test_from_blocker_to_parallel(self):
        done = self.session("a.c", PROGRAM, f"luafile {HERE / 'neovim.lua'}")
        self.assertRegex(done.stdout, r"blocker: heddle 7 for \(int i.*`last`.*\nlens: sequential.*\n"
                                      r"action: .*\nlens: parallel · runs on threads.*\n$")
        self.assertEqual((self.folder / "a.c").read_text(), PROGRAM)


if __name__ == "__main__":
    unittest.main()
