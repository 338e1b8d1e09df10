"""The manual's examples and the notebook are run as they are printed."""

import re

import nbformat
import pytest
from nbclient import NotebookClient

from support import ROOT, python


@pytest.mark.parametrize("page", ["docs/python.md", "README.md"])
def test_a_page_prints_what_its_comments_say(page):
    code = "".join(re.findall(r"^```python\n(.*?)^```", (ROOT / page).read_text("utf-8"), re.M | re.S))
    assert "avgcase.estimate" in code
    ran = python(code)
    assert ran.returncode == 0, ran.stderr
    assert ran.stdout.splitlines() == re.findall(r"^# (.*)", code, re.M)


def test_the_notebook_shows_a_table_figures_and_a_right_answer(kernel_name):
    notebook = nbformat.read(ROOT / "python/example.ipynb", as_version=4)
    NotebookClient(notebook, kernel_name=kernel_name, timeout=120).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    shown = [output.data for output in outputs if "data" in output]
    [page] = [data["text/html"] for data in shown if "<svg" in data.get("text/html", "")]
    assert "<td>finite-size</td>" in page
    assert sum("image/png" in data for data in shown) == 2
    assert any("AvgcaseWarning" in output.get("text", "") for output in outputs)
    assert not any("<progress" in data.get("text/html", "") for data in shown)
    assert shown[-1]["text/plain"] == "True"
