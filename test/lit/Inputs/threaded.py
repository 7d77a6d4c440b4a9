"""Runs a program with the cost model off, then prints `threads: FILE:LINE` for each loop that got threads."""
import json
import os
import subprocess
import sys
import tempfile

with tempfile.NamedTemporaryFile() as stats:
    variables = {"OMP_NUM_THREADS": "3", **os.environ, "HEDDLE_FORCE": "1", "HEDDLE_STATS": stats.name}
    status = subprocess.run(sys.argv[1:], env=variables, timeout=120).returncode
    for loop in json.load(stats)["loops"]:
        if loop["launches"]["threads"]:
            print(f"threads: {os.path.basename(loop['file'])}:{loop['line']}")
sys.exit(status)
