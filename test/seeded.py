"""The command line of tests that check batches of seeded random programs on some targets."""
import argparse
import tempfile
from pathlib import Path


def check_seeded(description, targets, batch, program, check):
    """`program(seeds)` gives a batch's text, and `check(seeds, targets, scratch)` tests it."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("targets", nargs="+", choices=targets)
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--count", type=int, default=batch)
    parser.add_argument("--show", action="store_true", help="only print the program")
    options = parser.parse_args()
    seeds = range(options.first, options.first + options.count)
    if options.show:
        print(program(seeds))
        return
    with tempfile.TemporaryDirectory() as directory:
        for k in range(0, len(seeds), batch):
            check(seeds[k:k + batch], options.targets, Path(directory))
