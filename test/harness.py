"""What the tests in Python share: running Heddle's commands and the programs that they build."""
import json
import os
import subprocess
from pathlib import Path

BIN = Path(os.environ.get("HEDDLE_BIN", Path(__file__).resolve().parent.parent / "build/bin"))
CLANG = os.environ.get("HEDDLE_CLANG", "clang-22")
FLANG = Path(CLANG).with_name(Path(CLANG).name.replace("clang", "flang"))
LANGUAGES = {".c": "c", ".cpp": "c++", ".f": "fortran", ".f90": "fortran"}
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


def language_of(words):
    """Of the sources among the words of a command; where they are mixed, the one whose compiler links them."""
    found = {LANGUAGES.get(Path(word).suffix) for word in map(str, words) if not word.startswith("-")}
    return "fortran" if "fortran" in found else "c++" if "c++" in found else "c"


def build(compilers, program, arguments):
    """Flang compiles no C, so in a Fortran program the other sources become objects first."""
    language = language_of(arguments)
    words = list(arguments)
    if language == "fortran":
        flags = [word for word in arguments if str(word).startswith("-") and "-fheddle-report" not in str(word)]
        for index, word in enumerate(arguments):
            if isinstance(word, Path) and word.suffix == ".c":
                words[index] = program.parent / f"{word.name}.o"
                run(*compilers["c"], "-w", *flags, "-c", word, "-o", words[index])
        words += ["-J", program.parent]
    run(*compilers[language], "-w", *words, "-o", program, "-lm")
    return program


def build_sequential(program, *arguments):
    return build({"c": [CLANG], "c++": [CLANG, "--driver-mode=g++"], "fortran": [FLANG]}, program, arguments)


def build_parallel(program, *arguments):
    quietly = "-fno-crash-diagnostics"
    compilers = {"c": [BIN / "heddle-cc", quietly], "c++": [BIN / "heddle-c++", quietly],
                 "fortran": [BIN / "heddle-fc"]}
    return build(compilers, program, ["-fheddle-verify", *arguments])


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
