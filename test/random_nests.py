"""Compares the parallel with the sequential output of random loop nests."""
import argparse
import os
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from harness import build_parallel, build_sequential, run, run_forced
from nest_generator import program

BATCH = 10
LEAST_SHARE_ON_THREADS = 0.4


def variant(seed):
    """The type of element and the flags that a seed is tried with."""
    flags = [["-O2"], ["-O3", "-march=native"], ["-O2", "-fno-strict-aliasing", "-g"]][seed // BATCH % 3]
    if seed // BATCH % 2:
        return "real", [*flags, "-fheddle-fp=strict", "-ffp-contract=off"]
    return "integer", flags


def check(seeds):
    """Returns the faults, and the seeds whose nests ran on threads."""
    element, flags = variant(seeds[0])
    text, seed_at = program(seeds, element)
    with tempfile.TemporaryDirectory() as directory:
        source = Path(directory, "nests.c")
        source.write_text(text)
        expected = run(build_sequential(source.with_name("sequential"), "-O1", "-ffp-contract=off", source))
        try:
            parallel = build_parallel(source.with_name("parallel"), *flags, source)
            outputs, threaded = zip(*(run_forced(parallel, [], threads) for threads in (2, 5)))
        except AssertionError as error:
            if len(seeds) == 1:
                return [f"seed {seeds[0]}: {error}"], set()
            return [fault for seed in seeds for fault in check([seed])[0]] or [f"seeds {seeds}: {error}"], set()
    wrong = {line.split()[0] for output in outputs for line in set(expected.splitlines()) - set(output.splitlines())}
    return ([f"seed {seed}: the output differs" for seed in sorted(wrong)],
            {seed_at[line] for _, line in threaded[0] if line in seed_at})


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--count", type=int, default=120)
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    parser.add_argument("--show", type=int, metavar="SEED", help="print the program and the flags of one seed")
    options = parser.parse_args()
    if options.show is not None:
        element, flags = variant(options.show)
        print(f"// {' '.join(flags)}\n{program([options.show], element)[0]}")
        return True
    seeds = range(options.first, options.first + options.count)
    fault_count = threaded_count = 0
    with ThreadPoolExecutor(options.jobs) as pool:
        for faults, threaded in pool.map(check, [seeds[k:k + BATCH] for k in range(0, len(seeds), BATCH)]):
            print("".join(f"{fault}\n" for fault in faults), end="", flush=True)
            fault_count += len(faults)
            threaded_count += len(threaded)
    print(f"{len(seeds)} nests, {threaded_count} ran on threads, {fault_count} faults")
    return not fault_count and threaded_count >= LEAST_SHARE_ON_THREADS * len(seeds)


if __name__ == "__main__":
    sys.exit(not main())
