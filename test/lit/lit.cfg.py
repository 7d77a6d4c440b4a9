import os
import platform
import runpy
import shutil
import sys

import lit.formats


config, lit_config = globals()["config"], globals()["lit_config"]
here = os.path.dirname(__file__)
commands = os.environ["HEDDLE_BIN"]
cuda = os.environ.get("CUDA_HOME", "/usr/local/cuda")

config.name = "heddle"
config.test_format = lit.formats.ShTest(execute_external=True)
config.suffixes = [".c", ".cpp", ".ll", ".test"]
config.excludes = ["Inputs"]
config.test_exec_root = lit_config.params["output"]
config.environment["PATH"] = os.pathsep.join([commands, lit_config.params["llvm"], os.environ["PATH"]])
config.environment["HEDDLE_CACHE"] = ""
config.environment["OMP_WAIT_POLICY"] = "passive"
if platform.machine() == "x86_64":
    config.available_features.add("x86-64")
config.substitutions += [
    ("%scratch", "rm -rf %t && mkdir -p %t && cd %t"),
    ("%inputs", os.path.join(here, "Inputs")),
    ("%root", os.path.dirname(os.path.dirname(here))),
    ("%build", os.path.dirname(commands)),
    ("%plugin", os.path.join(os.path.dirname(commands), "lib", "heddle.so")),
    ("%threaded", f"{sys.executable} {here}/Inputs/threaded.py"),
    ("%offloaded", f"{sys.executable} {here}/Inputs/offloaded.py"),
    ("%simulated", "heddle-cc -O2 -fheddle-verify -fheddle-target=cuda-sim"),
    ("%cuda", cuda),
    ("%ranked", f"{sys.executable} {here}/Inputs/ranked.py"),
    ("%exits", f"bash {here}/Inputs/exits"),
    ("%terminal", f"{sys.executable} {here}/Inputs/terminal.py"),
]
if shutil.which("flang", path=lit_config.params["llvm"]):
    config.available_features.add("flang")
if shutil.which("dpkg-deb"):
    config.available_features.add("dpkg")
if os.path.exists(f"{cuda}/include/cudaTypedefs.h"):
    config.available_features.add("cuda-toolkit")
if os.path.exists(os.path.join(os.path.dirname(commands), "lib", "libheddle_mpi.a")):
    config.available_features.add("mpi")
config.environment.update(runpy.run_path(os.path.join(here, "..", "harness.py"))["LOCAL_MPI"])
