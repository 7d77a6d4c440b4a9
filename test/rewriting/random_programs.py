"""Makes one random rewrite after another to random programs, which must go on printing the same."""
import argparse
import random
import re
import sys
import tempfile
from collections import Counter
from pathlib import Path

from rewriting.generator import Generator
from rewriting.programs import output_of, prepare, rewrite, source_around

LOOP = r"^\s*for \((int )?[ij] ="
WITH_SCRATCH = LOOP + r"(?=[^}]*scratch\[s\])"
# Each rewrite, and the lines that it is tried on.
TARGETS = {"interchange": LOOP + r".*\n" + LOOP, "reverse": LOOP, "distribute": LOOP,
           "fuse": r"^\s*(for \(.*\{)(?=[\s\S]*\}\s*\1)",
           "expand-array(scratch)": WITH_SCRATCH, "privatize-array(scratch)": WITH_SCRATCH,
           "substitute-induction": LOOP, "while-to-for": r"^\s*while", "propagate": LOOP, "remove-dead-code": LOOP,
           "inline": r"^(?!static).*\b(mix|peek|bump|put|first)\(", "rename": r"^static void work",
           "split-struct": r"^static void work"}


def versions_of(seed, source, names):
    """Yields each rewrite that is made, with its line and its result."""
    chance = random.Random(seed)
    for name in chance.sample(names, len(names)):
        text = source.read_text()
        lines = [text.count("\n", 0, found.end(0) - len(found[0].lstrip())) + 1
                 for found in re.finditer(TARGETS[name], text, re.MULTILINE)]
        for line in chance.sample(lines, min(len(lines), 2)):
            result, reason = rewrite(source, name, line)
            assert result or "would not compile" not in reason, f"seed {seed}: {reason}\n{text}"
            if result:
                source.write_text(result)
                yield name, line, result
                break


def check(seed, source, names):
    """Returns the names of the rewrites that were made."""
    before = source_around(Generator(seed).program())
    source.write_text(before)
    expected = output_of(source)
    versions = list(versions_of(seed, source, names))
    if not prints(source, expected):
        for name, line, after in versions:
            source.write_text(after)
            assert prints(source, expected), f"seed {seed}: '{name}' at line {line} turns\n{before}\ninto\n{after}"
            before = after
    return [name for name, _, _ in versions]


def prints(source, expected):
    try:
        return output_of(source) == expected
    except AssertionError:
        return False


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--count", type=int, default=16)
    parser.add_argument("--rewrites", nargs="+", choices=TARGETS, default=list(TARGETS))
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        prepare(Path(folder))
        made = Counter(name for seed in range(options.first, options.first + options.count)
                       for name in check(seed, Path(folder) / "case.c", options.rewrites))
    print(dict(made))
    if set(made) != set(options.rewrites):
        sys.exit(f"never made: {sorted(set(options.rewrites) - set(made))}")


if __name__ == "__main__":
    main()
