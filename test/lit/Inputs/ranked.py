"""Runs `mpirun` with these arguments and the cost model off, then prints what the ranks counted."""
import json
import os
import subprocess
import sys
import tempfile

with tempfile.NamedTemporaryFile() as stats:
    variables = {"OMP_NUM_THREADS": "1", "HEDDLE_FORCE": "1", **os.environ, "HEDDLE_STATS": stats.name}
    status = subprocess.run(["mpirun", *sys.argv[1:]], env=variables, timeout=300).returncode
    counters = json.load(stats)
    for loop in counters["loops"]:
        print(f"counted: line {loop['line']}: {loop['launches']['cluster']} on the cluster, "
              f"{loop['launches']['device']} on the device, {loop['overlapped']} overlapped, "
              f"{loop['recomputed']} recomputed")
    print(f"counted: {counters['ranks']} ranks, {counters['bytes']['between_ranks']} bytes between them")
    print(f"counted: at most {max(counters['peak_rss_bytes']) // 1000000} MB")
sys.exit(status)
