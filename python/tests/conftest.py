import json
import sys
from functools import cache

import matplotlib
import pytest

import avgcase
from support import SPECS

matplotlib.use("Agg")


@pytest.fixture(autouse=True)
def away_from_the_checkout(tmp_path, monkeypatch):
    """Its node_modules would hide a package that the wheel lacks."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("NODE_PATH", raising=False)


@pytest.fixture(scope="session")
def result_of():
    return cache(lambda task: getattr(avgcase, task)(**SPECS[task]))


@pytest.fixture
def kernel_name(tmp_path, monkeypatch):
    """Of a kernel that runs this environment's Python."""
    folder = tmp_path / "jupyter/kernels/wheel"
    folder.mkdir(parents=True)
    argv = [sys.executable, "-m", "ipykernel_launcher", "-f", "{connection_file}"]
    (folder / "kernel.json").write_text(json.dumps({"argv": argv, "display_name": "wheel", "language": "python"}))
    monkeypatch.setenv("JUPYTER_PATH", str(tmp_path / "jupyter"))
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path / "ipython"))
    return "wheel"
