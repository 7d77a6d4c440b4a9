"""Runs a command on a pseudo-terminal, and prints all that it wrote there."""
import os
import pty
import sys

os.environ["TERM"] = "xterm"
sys.exit(os.waitstatus_to_exitcode(pty.spawn(sys.argv[1:])))
