"""What the tests of the reports share: a folder to work in, and a program whose text is awkward."""
import sys
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT / "test"))
harness = __import__("harness")

NAME = "a <b>&\"é\" #1.c"
SOURCE = """\
double été[100], b[100]; /* </script><script>document.title = "run"</script> <!-- &amp;
    <img src=x onerror="document.title = 'run'"> */
const char *markup = "</code></div>\\"<b>";
static void smooth(double *out, int n)
{
\t/* 漢𝛼 */ for (int i = 1; i < n - 1; i++)
        /* é */ été[i] = été[i + 1] + été[i] * été[i - 1];
    for (int i = 0; i < n && i < 100; i++) for (int j = 0; j < 3; j++) out[i] += j;
}
void scale(void)
{
    for (int i = 0; i < 100; i++)
        b[i] *= 2;
    smooth(b, 100);
}
"""


class InFolder(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name).resolve()
        (self.folder / NAME).write_bytes(SOURCE.encode())

    def analyze(self, *arguments, **variables):
        return harness.run(harness.BIN / "heddle", "analyze", *arguments, cwd=self.folder, **variables)
