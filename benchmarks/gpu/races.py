"""The parts `kernels`, where Heddle's builds of kernels/*.c run in turns with their CUDA rivals, and `copies`."""
import math
from argparse import Namespace
from dataclasses import dataclass
from functools import partial
from typing import Callable

from .children import Failure, Outcome, demand_device, execute, execute_counted
from .entries import Entry
from .tables import Row, Tables, attempt


@dataclass(frozen=True)
class Kernel:
    source: str
    rival: str
    flags: str
    size: int
    small_size: int
    steps: int
    unit: str
    work_per_step: Callable[[int], int]
    tolerance: float = 1e-9


KERNELS = {
    "stencil2d": Kernel("stencil2d.c", "stencil2d.cu", "-DCONVERGE=0", 8192, 510, 300, "GB/s", lambda n: 16 * n**2),
    "stencil3d": Kernel("stencil3d.c", "stencil3d.cu", "", 512, 70, 150, "GB/s", lambda n: 16 * n**3),
    "converge2d": Kernel("converge2d.c", "stencil2d.cu", "-DCONVERGE=1", 8192, 510, 300, "GB/s", lambda n: 16 * n**2),
    "dot": Kernel("dot.c", "dot.cu", "", 2**27, 500_002, 150, "GB/s", lambda n: 16 * n),
    "nbody": Kernel("nbody.c", "nbody.cu", "", 65536, 768, 10, "GFLOP/s", lambda n: 20 * n**2),
    "dgemm": Kernel("matmul.c", "matmul.cu", "-DREAL=double -DGEMM=cublasDgemm", 4096, 250, 10, "GFLOP/s",
                    lambda n: 2 * n**3),
    "sgemm": Kernel("matmul.c", "matmul.cu", "-DREAL=float -DGEMM=cublasSgemm", 4096, 250, 10, "GFLOP/s",
                    lambda n: 2 * n**3, tolerance=1e-6),
}


def figures(outcome: Outcome) -> dict[str, float]:
    """The lines of the form `name number`."""
    return {words[0]: float(words[1]) for words in map(str.split, outcome.output.splitlines()) if len(words) == 2}


def race(entry: Entry, options: Namespace) -> Row:
    """When one side fails, the row still holds what the other measured."""
    kernel = KERNELS[entry.name.rpartition(".")[2]]
    size = kernel.small_size if options.small else kernel.size
    row: Row = {"unit": kernel.unit, "size": size}
    checksums: dict[str, list[float]] = {"heddle": [], "rival": []}
    problems = []
    for turn in range(options.runs or 3):
        for side in checksums:
            command = [str(entry.folder / side), str(size), str(kernel.steps)]
            try:
                # Only the first turn pays for counting.
                if side == "heddle" and turn == 0:
                    outcome = execute_counted(entry, command, options.limit)
                    row["launches"], row["MB moved"] = outcome.launches, (outcome.to_device + outcome.from_device) / 1e6
                    if not outcome.launches:
                        problems.append(f"nothing was launched on {entry.counter}")
                else:
                    outcome = execute(command, options.limit, **demand_device(entry))
            except (Failure, OSError) as failure:
                problems.append(str(failure).rstrip())
                continue
            printed = figures(outcome)
            checksums[side].append(printed["checksum"])
            if 1e3 * printed["seconds"] < row.get(f"{side} ms", math.inf):
                row.update({f"{side} ms": 1e3 * printed["seconds"], f"{side} printed": printed,
                            side: 1e-9 * kernel.work_per_step(size) / printed["seconds"]})
        every = checksums["heddle"] + checksums["rival"]
        if not all(math.isclose(checksum, every[0], rel_tol=kernel.tolerance) for checksum in every):
            problems.append(f"the checksums differ\n{checksums}")
        if problems:
            row["failure"] = "\n".join(problems)
            break
    if all(checksums.values()):
        row["share"] = row["heddle"] / row["rival"]
    return row


def time_copies(entry: Entry, options: Namespace) -> Row:
    return figures(execute([str(entry.folder / "rival"), str(2**20 if options.small else 2**28), "3"], options.limit))


def run_kernels(entries: list[Entry], options: Namespace, tables: Tables) -> None:
    tables.start("kernels", {"heddle ms": ".3f", "rival ms": ".3f", "heddle": ".0f", "rival": ".0f", "unit": "s",
                             "share": ".0%", "launches": "d", "MB moved": ".1f"})
    for entry in entries:
        tables.add(attempt(partial(race, options=options), entry))


def run_copies(entries: list[Entry], options: Namespace, tables: Tables) -> None:
    tables.start("copies", dict.fromkeys(["device_to_device", "pageable_to_device", "device_to_pageable",
                                          "pinned_to_device", "device_to_pinned"], ".1f"))
    for entry in entries:
        tables.add(attempt(partial(time_copies, options=options), entry))
