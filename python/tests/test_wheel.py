"""The wheel, and what it needs of a machine."""

import base64
import hashlib
import json
import os
import shutil
import socket
import subprocess
import sys
import venv
from importlib import metadata
from pathlib import Path
from zipfile import ZipFile

import numpy as np
import pytest

import avgcase
from support import GAME, ROOT, SMALL, SPECS, until

[WHEEL] = (ROOT / "python/dist").glob("*.whl")
MANIFEST = json.loads((ROOT / "package.json").read_bytes())

ALONE = """
import importlib.util, avgcase, numpy as np
assert not any(map(importlib.util.find_spec, ["pandas", "scipy", "matplotlib", "IPython"]))
result = avgcase.estimate(problem={"kind": "matrix", "matrices": [np.diag([1, 2])]}, methods=["gradient"], steps=3)
assert result["gradient"].dist.mean.shape == (4,) and "<svg" in result._repr_html_()
assert avgcase.solve(matrix=np.array([[2, 1], [0, 3]]), rhs=np.ones(2)).converged
result.save("result.csv")
"""

WITH_BACKEND = f"""
import avgcase
print(avgcase.estimate(problem={GAME}, backend="webgpu", tails="off", **{SMALL}).run.backend)
"""


@pytest.fixture(scope="module")
def bare_python(tmp_path_factory):
    """It has the wheel and NumPy alone, and no node_modules above it."""
    home = tmp_path_factory.mktemp("é bare")
    venv.create(home, symlinks=True)
    [packages] = home.glob("lib/*/site-packages")
    for part in Path(np.__file__).parents[1].glob("numpy*"):
        (packages / part.name).symlink_to(part)
    pip = [sys.executable, "-m", "pip", "--python", home / "bin/python"]
    subprocess.run([*pip, "install", "--quiet", "--no-index", WHEEL], check=True)
    return lambda *arguments: subprocess.run([home / "bin/python", *arguments], capture_output=True, encoding="utf-8")


def test_these_tests_run_the_installed_wheel_of_this_version():
    assert Path(avgcase.__file__).is_relative_to(sys.prefix)
    assert avgcase.__version__ == metadata.version("avgcase") == MANIFEST["version"]
    assert [need for need in metadata.requires("avgcase") if "extra" not in need] == ["numpy>=1.24"]


def test_the_wheel_lists_its_files_and_holds_its_licences():
    with ZipFile(WHEEL) as wheel:
        files = {name: wheel.read(name) for name in wheel.namelist()}
    info = f"avgcase-{avgcase.__version__}.dist-info"
    *listed, _ = (line.split(",") for line in files.pop(f"{info}/RECORD").decode().splitlines())
    digests = {name: base64.urlsafe_b64encode(hashlib.sha256(data).digest()).decode() for name, data in files.items()}
    assert listed == [[name, f"sha256={digests[name].rstrip('=')}", str(len(data))] for name, data in files.items()]
    assert "avgcase/py.typed" in files
    bundled = files[f"{info}/licenses/BUNDLED"].decode()
    assert [name for name in MANIFEST["dependencies"] if f"== {name} " not in bundled] == ["@webgpu/types"]


def test_numpy_alone_is_enough(bare_python):
    ran = bare_python("-c", ALONE)
    assert ran.returncode == 0, ran.stderr


def test_the_module_is_the_command_line(bare_python):
    assert bare_python("-m", "avgcase", "--version").stdout.strip() == avgcase.__version__
    assert bare_python("-m", "avgcase", "estimate", "nothing").returncode == 2


def test_dawn_is_asked_for_and_then_found_above_the_working_directory(bare_python, tmp_path, monkeypatch):
    assert 'npm install "webgpu@' in bare_python("-c", WITH_BACKEND).stderr.splitlines()[-1]
    (tmp_path / "node_modules").mkdir()
    (tmp_path / "node_modules/webgpu").symlink_to(ROOT / "node_modules/webgpu")
    (tmp_path / "notebooks").mkdir()
    monkeypatch.chdir("notebooks")
    ran = bare_python("-c", WITH_BACKEND)
    assert ran.stdout == "webgpu\n", ran.stderr


def test_a_queue_runs_with_the_packages_in_node_path(result_of, monkeypatch):
    monkeypatch.setenv("NODE_PATH", str(ROOT / "node_modules"))
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = str(probe.getsockname()[1])
    queue = f"redis://127.0.0.1:{port}"
    started = [subprocess.Popen(["redis-server", "--bind", "127.0.0.1", "--port", port, "--save", ""])]
    try:
        until(lambda: subprocess.run(["redis-cli", "-p", port, "ping"], capture_output=True).stdout == b"PONG\n")
        started.append(
            subprocess.Popen([sys.executable, "-m", "avgcase", "worker", "--queue", queue, "--backend", "cpu"])
        )
        queued = avgcase.estimate(**SPECS["estimate"], queue=queue)
    finally:
        for process in reversed(started):
            process.terminate()
            process.wait()
    np.testing.assert_array_equal(queued["polyak"].dist.median, result_of("estimate")["polyak"].dist.median)


@pytest.mark.parametrize(("version", "words"), [(None, "none is on the PATH"), ("v20.9.0", "node is v20.9.0")])
def test_without_a_recent_node_it_says_how_to_get_one(version, words, tmp_path, monkeypatch):
    if version:
        (tmp_path / "node").write_text(f"#!/bin/sh\necho {version}\n")
        (tmp_path / "node").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(avgcase.BackendError, match=f"20.19 or later.*{words}.*nodejs.org"):
        avgcase.devices()


def test_node_is_found_beside_python(tmp_path, monkeypatch):
    (tmp_path / "node").symlink_to(shutil.which("node"))
    monkeypatch.setattr(sys, "executable", str(tmp_path / "python"))
    monkeypatch.setenv("PATH", os.devnull)
    assert {"backend": "cpu", "available": True}.items() <= avgcase.devices()[1].items()
