"""`python -m avgcase` is the command line."""

import os
import subprocess
import sys

from ._errors import BackendError
from ._node import COMMAND, find_node

try:
    command = [find_node(), str(COMMAND / "cli.js"), *sys.argv[1:]]
except BackendError as error:
    sys.exit(str(error))
# Signals then reach the command itself. Windows cannot replace a process.
if os.name == "posix":
    os.execv(command[0], command)
sys.exit(subprocess.call(command))
