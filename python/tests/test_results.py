"""Reading, keeping and showing a result."""

import copy
import io
import json
import pickle
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from matplotlib import pyplot

import avgcase
from support import GAME, ROOT, SMALL, SPECS, command

LABELS = ["<script>&é", r"_cost $\frac$", "=1+1", "NA", "007", "spec"]


@pytest.fixture(scope="module")
def labelled():
    return avgcase.estimate(problem=GAME, methods=[{"name": "nesterov", "label": each} for each in LABELS], **SMALL)


@pytest.fixture(autouse=True)
def no_figures_left():
    yield
    pyplot.close("all")


def test_curves_are_arrays(result_of):
    result = result_of("estimate")
    method, raw = result["polyak"], result.to_dict()["methods"][1]
    assert method.dist.mean.tolist() == raw["dist"]["mean"]
    assert method.dist.mean[method.steps].dtype == method.worse_than_start.dtype == np.float64
    assert method.dist.reliable_until == method["dist"]["reliableUntil"] == raw["dist"]["reliableUntil"]
    assert "polyak" in result and "dist2" in dir(method)
    with pytest.raises(KeyError, match="nesterov, polyak"):
        result["newton"]
    with pytest.raises(AttributeError, match="median"):
        _ = method.dist.mode


def test_null_is_nan_and_huge_numbers_are_floats():
    methods = [{"name": "gradient", "step": 1e10}]
    result = avgcase.estimate(problem=GAME, methods=methods, steps=20, instances=8, tails="off")
    raw = result.to_dict()["methods"][0]["dist2"]["median"]
    assert raw[-1] is None
    assert np.isnan(result["gradient"].dist2.median).tolist() == [value is None for value in raw]
    assert result.to_dataframe().value.dtype == np.float64
    result.plot().figure.canvas.draw()


def test_changing_what_was_read_leaves_the_result_as_it_was(result_of):
    result = copy.deepcopy(result_of("estimate"))
    result["polyak"].dist.mean[:] = 0
    result.to_dict()["methods"].clear()
    assert result == result_of("estimate")


def test_files_and_the_table_are_the_command_s(result_of):
    result = result_of("estimate")
    for name in ("result.json", "result.csv"):
        result.save(Path(name))
    result.save("result.svg", x_scale="log", width=500)
    assert json.loads(Path("result.json").read_bytes()) == result.to_dict()
    assert avgcase.load("result.json") == pickle.loads(pickle.dumps(result)) == result
    command("plot", "result.json", "--out", "own.csv", "--out", "own.svg", "--x-scale", "log", "--width", "500")
    for kind in ("csv", "svg"):
        assert Path(f"result.{kind}").read_bytes() == Path(f"own.{kind}").read_bytes()
    assert repr(result).splitlines()[2:] == command("run", "result.json").splitlines()[2:]


def test_what_cannot_be_saved_or_opened_is_refused(result_of):
    for path, choices, field in [("a.pdf", {}, "path"), ("a.csv", {"y": "dist"}, "y"), ("no/a.json", {}, "no/a.json")]:
        with pytest.raises(avgcase.InputError) as raised:
            result_of("estimate").save(path, **choices)
        assert raised.value.field == field
    assert list(Path().iterdir()) == []
    with pytest.raises(avgcase.InputError, match="is not a result"):
        avgcase.load(ROOT / "package.json")


def test_labels_stay_text_in_a_notebook(labelled):
    page = ElementTree.fromstring(labelled._repr_html_())
    assert "mathjax_ignore" in page.get("class")
    assert set(LABELS) <= {cell.text for cell in page.iter("td")}
    assert set(LABELS) <= {text.text for text in page.iter("{http://www.w3.org/2000/svg}text")}


def test_labels_stay_text_in_a_frame_and_in_matplotlib(labelled):
    assert list(labelled.to_dataframe().label.unique()) == LABELS
    assert labelled["spec"].label == "spec" and labelled.spec.task == "estimate"
    drawn = io.StringIO()
    with pyplot.rc_context({"svg.fonttype": "none"}):
        labelled.plot().figure.savefig(drawn, format="svg")
    assert set(LABELS) <= set(ElementTree.fromstring(drawn.getvalue()).itertext())


def test_a_sweep_too_large_to_draw_still_shows_its_tables():
    page = avgcase.solve(**SPECS["solve"], sweep={"steps": range(1, 38)})._repr_html_()
    assert "No figure" in page and "steps = 37" in page


def test_plot_draws_every_number_of_a_curve_on_the_caller_s_axes():
    result = avgcase.estimate(problem=GAME, methods=["nesterov", "gradient"], steps=600, instances=8, tails="off")
    _, ax = pyplot.subplots()
    assert result.plot(ax, x="evaluations", y="dist", statistic="median") is ax
    assert ax.get_yscale() == "log" and "evaluations" in ax.get_xlabel()
    # Also where a curve has left the frame, since the caller may move that.
    assert result["gradient"].dist.median[-1] > ax.get_ylim()[1]
    lines = {line.get_label(): line for line in ax.lines}
    for method in result.methods:
        np.testing.assert_array_equal(lines[method.label].get_data(), [method.evaluations, method.dist.median])


@pytest.mark.parametrize("task", SPECS)
def test_every_task_is_drawn(task, result_of):
    axes = np.ravel(result_of(task).plot())
    axes[0].figure.canvas.draw()
    assert all(ax.has_data() and ax.get_xlabel() and ax.get_ylabel() for ax in axes)


def test_panels_take_the_caller_s_axes_or_share_one(result_of):
    game = result_of("equilibrium")
    figure, axes = pyplot.subplots(1, 3)
    assert list(game.plot(axes[:2])) == list(axes[:2])
    assert game.plot(axes[2])[0] is axes[2] and len(figure.axes) == 4
    for wrong, choices, field in [(axes, {}, "ax"), (figure, {}, "ax"), (None, {"y": "loss"}, "y")]:
        with pytest.raises(avgcase.InputError) as raised:
            game.plot(wrong, **choices)
        assert raised.value.field == field
