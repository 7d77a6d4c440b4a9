"""Compares the parallel with the sequential output of random loop nests."""
import argparse
import json
import os
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import nest_generator
import tile_generator
from harness import DEVICE_WAYS, build_parallel, build_sequential, run, run_counted

BATCH = 10
LEAST_SHARE_LAUNCHED = 0.4
GENERATORS = {"loops": nest_generator, "tiles": tile_generator}
TRANSFORMATIONS = ["skewed tiles", "along wavefronts", "expanded into arrays", "contraction", "side by side",
                   "innermost", "off the diagonals"]
MAPPINGS = ["neighbouring threads", "run in wavefronts", "shared memory", " kernels"]
DISTRIBUTIONS = ["each rank takes", "in stages"]


def variant(generator, seed):
    """The type of element and the flags that a seed is tried with."""
    flags = [["-O2"], ["-O3", "-march=native", "-fheddle-scope=file"],
             ["-O2", "-fno-strict-aliasing", "-g", "-fheddle-scope=file"]][seed // BATCH % 3]
    if generator is nest_generator and seed // BATCH % 5 == 4:
        flags.append("-fheddle-restructure=off")
    if seed // BATCH % 2:
        return "real", [*flags, "-fheddle-fp=strict", "-ffp-contract=off"]
    return "integer", flags


def what_ran(counters, findings, seed_at):
    """For each nest that ran on threads its seed, and the words for each transformation that ran."""
    threaded = {seed_at[loop["line"]] for loop in counters if loop["launches"]["threads"] and loop["line"] in seed_at}
    tiled = {loop["line"] for loop in counters if loop["tiled"]}
    whys = [loop["decisions"][0]["why"] for loop in findings if loop["line"] in tiled and not loop["parent"]]
    return Counter(threaded=len(threaded)) + Counter(words for why in whys for words in TRANSFORMATIONS if words in why)


def what_ran_away(counters, findings, seed_at):
    launched = {loop["line"] for loop in counters if loop["launches"]["device"] or loop["launches"]["cluster"]}
    whys = [loop["decisions"][0]["why"] for loop in findings if loop["line"] in launched]
    return Counter(offloaded=len({seed_at[line] for line in launched if line in seed_at})) + Counter(
        words for why in whys for words in MAPPINGS + DISTRIBUTIONS if words in why)


def run_all_ways(parallel, target, is_tiled):
    if target == "mpi":
        return [run_counted(parallel, [], 1, "1", 3), run_counted(parallel, [], 1, "1", 4, HEDDLE_GRID="2x2")]
    if target != "threads":
        return [run_counted(parallel, [], 2, "1", **variables) for variables in DEVICE_WAYS]
    # Forced launches have small tiles; only the others have tiles of their real size.
    ways = [(2, "1"), (5, "1")] + [(3, "0")] * is_tiled
    return [run_counted(parallel, [], threads, force) for threads, force in ways]


def check(generator, target, seeds):
    """Returns the faults, and counts of what ran."""
    element, flags = variant(generator, seeds[0])
    text, seed_at = generator.program(seeds, element)
    is_tiled = generator is tile_generator
    with tempfile.TemporaryDirectory() as directory:
        source, report = Path(directory, "nests.c"), Path(directory, "findings.json")
        source.write_text(text)
        expected = run(build_sequential(source.with_name("sequential"), "-O1", "-ffp-contract=off", source))
        try:
            flags += [f"-fheddle-target={target}"] + ([f"-fheddle-report={report}"] if is_tiled else [])
            parallel = build_parallel(source.with_name("parallel"), *flags, source)
            runs = run_all_ways(parallel, target, is_tiled)
        except AssertionError as error:
            if len(seeds) == 1:
                return [f"seed {seeds[0]}: {error}"], Counter()
            faults = [fault for seed in seeds for fault in check(generator, target, [seed])[0]]
            return faults or [f"seeds {seeds}: {error}"], Counter()
        wrong = {line for output, _ in runs for line in set(output.splitlines()) ^ set(expected.splitlines())}
        faults = [f"seed {seed}: the output differs" for seed in sorted({line.split()[0] for line in wrong})]
        findings = json.loads(report.read_text())["loops"] if is_tiled else []
        return faults, (what_ran if target == "threads" else what_ran_away)(runs[0][1], findings, seed_at)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kind", choices=GENERATORS, default="loops", help="of any form, or the affine ones of tiles")
    parser.add_argument("--target", choices=["threads", "cuda-sim", "mpi"], default="threads")
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--count", type=int, default=60)
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    parser.add_argument("--show", type=int, metavar="SEED", help="print the program and the flags of one seed")
    options = parser.parse_args()
    generator = GENERATORS[options.kind]
    if options.show is not None:
        element, flags = variant(generator, options.show)
        print(f"// {' '.join(flags)}\n{generator.program([options.show], element)[0]}")
        return True
    seeds = range(options.first, options.first + options.count)
    fault_count, ran = 0, Counter()
    with ThreadPoolExecutor(options.jobs) as pool:
        batches = [seeds[k:k + BATCH] for k in range(0, len(seeds), BATCH)]
        for faults, counts in pool.map(partial(check, generator, options.target), batches):
            print("".join(f"{fault}\n" for fault in faults), end="", flush=True)
            fault_count += len(faults)
            ran += counts
    print(f"{len(seeds)} nests, {fault_count} faults;", ", ".join(f"{what}: {count}" for what, count in ran.items()))
    ways = {"threads": TRANSFORMATIONS, "cuda-sim": MAPPINGS, "mpi": DISTRIBUTIONS}[options.target]
    place = "threaded" if options.target == "threads" else "offloaded"
    is_covering = options.kind != "tiles" or all(ran[words] for words in ways)
    return not fault_count and is_covering and ran[place] >= LEAST_SHARE_LAUNCHED * len(seeds)


if __name__ == "__main__":
    sys.exit(not main())
