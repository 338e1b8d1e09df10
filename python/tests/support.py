"""Small jobs, and ways to look at them from outside."""

import json
import subprocess
import sys
import time
from pathlib import Path

ROOT = Path(__file__).parents[2]
GAME = {"kind": "bilinear", "rows": 6, "cols": 9}
SMALL = {"steps": 8, "instances": 32}
ENDLESS = {"instances": 10**12, "tails": "off", "backend": "cpu", "threads": 1}

SPECS = {
    "estimate": {"problem": GAME, "methods": ["nesterov", "polyak"], **SMALL},
    "spectrum": {"problem": {"kind": "iid", "dim": 8, "center": 1, "radius": 0.5}, "instances": 4},
    "fit": {"problem": {"kind": "iid", "dim": 8, "center": 1, "radius": 0.5}, "form": "fitted", **SMALL},
    "tune": {"problem": GAME, "method": "polyak", "over": {"step": [0, 1], "momentum": [0, 1]}, **SMALL},
    "solve": {"matrix": [[4, 1], [1, 3]], "rhs": [1, 2]},
    "regret": {"losses": "cos(4*x + t)", "domain": [[-1, 2]], "rounds": 32, "runs": 8},
    "equilibrium": {"payoff": "x^2 + y - 2*x*y^2", "x": [[-1, 1]], "y": [[-1, 1]]},
    "certify": {"payoff": {"matrix": [[0, 1], [1, 0]]}, "strategies": {"x": [0.5, 0.5], "y": [0.25, 0.75]}},
}


def command(*arguments, spec=None):
    """The npm package's own command, which shares no process or bundle with the client."""
    line = ["node", ROOT / "dist/cli.js", *arguments]
    return subprocess.run(line, input=json.dumps(spec), capture_output=True, encoding="utf-8", check=True).stdout


def python(code, **how):
    return subprocess.run([sys.executable, "-c", code], capture_output=True, encoding="utf-8", **how)


def timeless(value):
    if isinstance(value, dict):
        return {key: timeless(item) for key, item in value.items() if key != "seconds"}
    return [timeless(item) for item in value] if isinstance(value, list) else value


def processes():
    """The parent and the command of each live process. Without -ww, COLUMNS would cut the command short."""
    rows = subprocess.check_output(["ps", "-Aww", "-o", "pid=,ppid=,stat=,args="], text=True).splitlines()
    return {
        int(pid): (int(parent), line)
        for pid, parent, state, line in (row.split(None, 3) for row in rows)
        if state[0] != "Z"
    }


def jobs_of(parent):
    return [pid for pid, (own, line) in processes().items() if own == parent and "client.js" in line]


def until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.05)
    return found
