"""Makes the round trip with random programs: nests of any form, affine ones, and time steps on arrays to distribute."""
import argparse
import re
import sys
import tempfile
from collections import Counter
from pathlib import Path

import nest_generator
import random_phases
import tile_generator
from annotation.round_trip import MODELS, round_trip

BATCH = 10
EXACT = ["-fheddle-fp=strict", "-ffp-contract=off"]


def on_many_lines(line):
    """A directive needs a loop that begins and ends its lines."""
    text, depth = "", 0
    for character in line:
        depth += (character == "(") - (character == ")")
        text += character + "\n" * (character in "{};" and not depth)
    return re.sub(r"\) for \(", ")\nfor (", text)


def nests(generator, seeds, element):
    text, seed_at = generator.program(seeds, element)
    return "".join(on_many_lines(line) if number in seed_at else line
                   for number, line in enumerate(text.splitlines(True), 1))


def program(kind, seeds):
    """Its text, and the flags that make its output exact."""
    if kind == "phases":
        return random_phases.program(seeds), []
    is_real = seeds[0] // BATCH % 2
    generator = nest_generator if kind == "loops" else tile_generator
    return nests(generator, seeds, "real" if is_real else "integer"), EXACT if is_real else []


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kind", choices=["loops", "tiles", "phases"], default="loops")
    parser.add_argument("--model", choices=MODELS, default="openmp")
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--count", type=int, default=20)
    parser.add_argument("--show", action="store_true", help="print the first program")
    options = parser.parse_args()
    seeds, found, faults = range(options.first, options.first + options.count), Counter(), 0
    for batch in (seeds[k:k + BATCH] for k in range(0, len(seeds), BATCH)):
        text, flags = program(options.kind, batch)
        if options.show:
            print(text)
            return True
        with tempfile.TemporaryDirectory() as written, tempfile.TemporaryDirectory() as scratch:
            source = Path(written, f"{options.kind}{batch[0]}.c")
            source.write_text(text)
            try:
                result = round_trip(source, options.model, "threads", Path(scratch), flags)
            except AssertionError as error:
                faults += 1
                print(f"{source.name}: FAILED: {error}", flush=True)
                continue
        found.update(loops=len(result["annotated"]), arrays=len(result.get("distributed", [])))
    print(f"{faults} faults;", dict(found))
    return not faults and found["loops"] >= len(seeds) / 2 and (options.model != "distributed" or found["arrays"])


if __name__ == "__main__":
    sys.exit(not main())
