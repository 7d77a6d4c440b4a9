"""What the tests in Python share: running Heddle's commands and the programs that they build."""
import json
import os
import subprocess
from pathlib import Path

BIN = Path(os.environ.get("HEDDLE_BIN", Path(__file__).resolve().parent.parent / "build/bin"))
CLANG = os.environ.get("HEDDLE_CLANG", "clang-22")
# One simulated device; two of the newest kind, which share each launch with the threads; and one that must evict.
DEVICE_WAYS = [{}, {"HEDDLE_SIM_DEVICES": "2", "HEDDLE_SHARES": "1,2,3", "HEDDLE_SIM_CAPABILITY": "90"},
               {"HEDDLE_SIM_MEMORY": "300000"}]

# Ranks talk over shared memory, and find each other over loopback.
LOCAL_MPI = {"OMPI_ALLOW_RUN_AS_ROOT": "1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1", "OMPI_MCA_btl": "self,vader",
             "OMPI_MCA_pml": "ob1", "OMPI_MCA_oob_tcp_if_include": "lo", "OMPI_MCA_rmaps_base_oversubscribe": "1",
             "OMPI_MCA_mpi_yield_when_idle": "1", "OMPI_MCA_hwloc_base_binding_policy": "none"}


def run(*command, cwd=None, **variables):
    """Returns the standard output of a command, which must succeed."""
    done = subprocess.run([str(word) for word in command], cwd=cwd, env={**os.environ, **variables},
                          stdin=subprocess.DEVNULL, capture_output=True, text=True, errors="replace", timeout=600)
    if done.returncode:
        raise AssertionError(f"{' '.join(done.args)}: exit status {done.returncode}\n{done.stderr[-2000:]}")
    return done.stdout


def build_sequential(program, *arguments):
    run(CLANG, "-w", *arguments, "-o", program, "-lm")
    return program


def build_parallel(program, *arguments):
    run(BIN / "heddle-cc", "-w", "-fheddle-verify", "-fno-crash-diagnostics", *arguments, "-o", program, "-lm")
    return program


def run_counted(program, arguments, threads, force, ranks=None, **variables):
    """Returns the output, and the counters of each loop."""
    stats = program.with_suffix(".stats")
    launcher = ["mpirun", "-n", ranks] if ranks else []
    output = run(*launcher, program, *arguments, cwd=program.parent, HEDDLE_FORCE=force, HEDDLE_STATS=str(stats),
                 OMP_NUM_THREADS=str(threads), OMP_WAIT_POLICY="passive", **LOCAL_MPI, **variables)
    return output, json.loads(stats.read_text())["loops"]


def run_forced(program, arguments, threads):
    """Runs with the cost model off. Returns the output, and the (file name, line) of each loop that got threads."""
    output, loops = run_counted(program, arguments, threads, "1")
    return output, {(Path(loop["file"]).name, loop["line"]) for loop in loops if loop["launches"]["threads"]}
