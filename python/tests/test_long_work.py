"""Progress, and stopping."""

import io
import os
import re
import signal
import sys
from pathlib import Path

import numpy as np
import pytest
from jupyter_client.manager import start_new_kernel

import avgcase
from support import ENDLESS, GAME, SMALL, jobs_of, processes, until


class Enough(Exception):
    pass


class Terminal(io.StringIO):
    def isatty(self):
        return True


@pytest.fixture
def busy_kernel(kernel_name, tmp_path):
    """It runs an endless job on a large array, and has shown a bar with counts."""
    (tmp_path / "temporary").mkdir()
    manager, client = start_new_kernel(kernel_name=kernel_name, env={**os.environ, "TMPDIR": f"{tmp_path}/temporary"})
    try:
        problem = "{'kind': 'matrix', 'matrices': [np.eye(100)]}"
        client.execute(f"import avgcase, numpy as np; avgcase.estimate(**{ENDLESS}, problem={problem})")
        shown = ""
        while "on cpu" not in shown:
            message = client.get_iopub_msg(timeout=60)
            assert message["msg_type"] != "error", message
            shown = message["content"].get("data", {}).get("text/html", "")
        assert "<progress" in shown
        [job] = jobs_of(manager.provisioner.pid)
        yield manager, client, job
        assert list((tmp_path / "temporary").iterdir()) == []
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)


@pytest.mark.parametrize("whole_group", [True, False])
def test_an_interrupt_stops_the_job_and_the_kernel_goes_on(busy_kernel, whole_group):
    manager, client, job = busy_kernel
    # Jupyter signals the kernel's children too, except on Windows.
    manager.interrupt_kernel() if whole_group else os.kill(manager.provisioner.pid, signal.SIGINT)
    assert client.get_shell_msg(timeout=30)["content"]["ename"] == "KeyboardInterrupt"
    assert job not in processes()
    # The kernel drops what is sent just after an error.
    until(lambda: client.execute("avgcase.devices()", reply=True, timeout=60)["content"]["status"] == "ok")


def test_a_killed_kernel_leaves_no_job(busy_kernel):
    manager, _, job = busy_kernel
    os.kill(manager.provisioner.pid, signal.SIGKILL)
    until(lambda: job not in processes(), 15)


def test_a_killed_job_is_an_error():
    killed = []

    def kill(_):
        if not killed:
            [job] = jobs_of(os.getpid())
            os.kill(job, signal.SIGKILL)
            killed.append(job)

    with pytest.raises(avgcase.BackendError, match="status -9"):
        avgcase.estimate(**ENDLESS, problem=GAME, progress=kill)


def test_a_stopped_job_resumes_from_its_checkpoint():
    def first_count():
        counts = []

        def stop(progress):
            if progress.done > 0:
                counts.append(progress.done)
                raise Enough

        problem = {"kind": "matrix", "matrices": [np.diag(np.arange(1, 101))]}
        with pytest.raises(Enough):
            avgcase.estimate(**ENDLESS, problem=problem, checkpoint=Path("run.checkpoint"), progress=stop)
        assert jobs_of(os.getpid()) == []
        return counts[0]

    def saved():
        return int(re.search(rb'"instances": ?(\d+), ?"seconds"', Path("run.checkpoint").read_bytes())[1])

    assert first_count() <= (before := saved())
    assert before <= first_count() <= saved()


def test_a_function_hears_the_last_count():
    heard = []
    avgcase.estimate(problem=GAME, tails="off", progress=heard.append, **SMALL)
    assert heard[-1] == {"done": 32, "total": 32, "backend": "cpu"}


@pytest.mark.parametrize(
    ("stream", "quiet_seconds", "progress", "is_shown"),
    [
        (Terminal, 0, True, True),
        (Terminal, 600, True, False),
        (Terminal, 0, False, False),
        (io.StringIO, 0, True, False),
    ],
)
def test_only_a_terminal_gets_a_bar_and_only_for_long_work(stream, quiet_seconds, progress, is_shown, monkeypatch):
    monkeypatch.setattr("avgcase._progress.QUIET_SECONDS", quiet_seconds)
    monkeypatch.setattr(sys, "stderr", stream())
    avgcase.estimate(problem=GAME, methods=["finite-size"], tails="off", progress=progress, **SMALL)
    written = sys.stderr.getvalue()
    if is_shown:
        assert "#] 32/32 on cpu" in written and written.endswith("   \r")
    else:
        assert "\r" not in written
