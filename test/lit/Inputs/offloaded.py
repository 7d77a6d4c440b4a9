"""Runs a program with the cost model off, then prints where each loop ran, and the bytes that were copied."""
import json
import os
import subprocess
import sys
import tempfile

with tempfile.NamedTemporaryFile() as stats:
    variables = {"OMP_NUM_THREADS": "3", "HEDDLE_FORCE": "1", **os.environ, "HEDDLE_STATS": stats.name}
    status = subprocess.run(sys.argv[1:], env=variables, timeout=120).returncode
    counters = json.load(stats)
    for loop in counters["loops"]:
        print(f"counted: line {loop['line']}: {loop['launches']['device']} on the device, "
              f"{loop['launches']['threads']} on threads")
    print(f"counted: {counters['bytes']['to_device']} bytes in, {counters['bytes']['from_device']} out")
sys.exit(status)
