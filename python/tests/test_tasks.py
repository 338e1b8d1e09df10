"""The functions, their arguments, and what they refuse."""

import json
import pickle
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import avgcase
from support import GAME, SMALL, SPECS, command, timeless


def test_every_task_of_the_command_has_a_function():
    with pytest.raises(avgcase.InputError) as raised:
        avgcase.run(task="?")
    listed = raised.value.reason.removeprefix("expected ").split(", got")[0].replace(" or ", ", ")
    assert set(listed.split(", ")) == set(SPECS) <= set(avgcase.__all__)


@pytest.mark.parametrize("task", SPECS)
def test_the_json_and_the_long_form_are_the_command_s(task, result_of):
    printed = command("run", "-", "--json", "--out", "long.csv", spec={"task": task, **SPECS[task]})
    result = result_of(task)
    assert json.dumps(timeless(result.to_dict())) == json.dumps(timeless(json.loads(printed)))
    written = pd.read_csv("long.csv", float_precision="round_trip")
    pd.testing.assert_frame_equal(result.to_dataframe().fillna(np.nan), written, check_exact=True)


def test_keywords_are_keys_in_either_spelling_or_options():
    result = avgcase.estimate(problem=GAME, halt_on="residual", seed=None, backend="reference", audit=False, **SMALL)
    assert (result.spec.haltOn, result.spec.seed, result.run.backend) == ("residual", 0, "reference")
    assert "backend" not in result.spec


def test_names_inside_a_value_are_left_alone():
    rule = {"name": "rule", "parameters": {"my_step": 0.1}, "update": "x = x - my_step*F(x)"}
    assert avgcase.estimate(problem=GAME, methods=[rule], **SMALL).spec.methods[0].parameters.my_step == 0.1


def test_a_result_its_spec_and_its_file_run_again(result_of):
    first = result_of("estimate")
    first.save("first.json")
    for again in (avgcase.run(first), avgcase.estimate(**first.spec), avgcase.run(Path("first.json"))):
        assert timeless(again.to_dict()) == timeless(first.to_dict())
    assert avgcase.run(first, seed=1).methods != first.methods


def test_a_fit_stands_for_its_method(result_of):
    fitted = result_of("fit")
    parts = {**fitted.method, "label": "parts"}
    result = avgcase.estimate(problem=fitted.spec.problem, methods=[fitted, fitted.method, parts], **SMALL)
    assert result.spec.methods[0].to_dict()["momenta"] == fitted.to_dict()["method"]["momenta"]
    assert result.methods[0].dist2 == result.methods[1].dist2 == result["parts"].dist2


def test_a_game_stands_for_its_strategies(result_of):
    game = result_of("equilibrium")
    value = avgcase.certify(**SPECS["equilibrium"], strategies=game).value
    assert value.upper - value.lower < 1e-4
    assert value.lower <= game.value.upper and game.value.lower <= value.upper


def test_a_sweep_has_a_result_for_each_point(result_of):
    swept = avgcase.sweep({"seed": np.arange(2)}, SPECS["estimate"])
    assert [point.at.seed for point in swept.points] == [0, 1]
    assert swept.points[0].result["polyak"] == result_of("estimate")["polyak"]
    assert "polyak" in repr(swept.points[1].result)
    assert list(swept.to_dataframe().seed.unique()) == [0, 1]


def test_replay_gives_the_instance_that_was_measured(result_of):
    method = result_of("estimate")["nesterov"]
    worst = avgcase.replay(result_of("estimate"), np.int64(method.worst_instance))
    assert worst.matrix.shape == (6, 9)
    assert worst["nesterov"].dist2[-1] == pytest.approx(method.dist2.max[-1], rel=1e-5)


@pytest.mark.parametrize(
    ("keys", "field"),
    [
        ({"problem": {**GAME, "rows": 0}}, "problem.rows"),
        ({"step": 3}, "step"),
        ({"backend": "tpu"}, "backend"),
        ({"task": "fit"}, "task"),
        ({"progress": "yes"}, "progress"),
        ({"halt_on": "dist", "haltOn": "dist"}, "haltOn"),
        ({"problem": {"kind": "matrix", "files": [Path("/no/such.npy")]}}, "/no/such.npy"),
    ],
)
def test_bad_input_names_its_field(keys, field):
    with pytest.raises(avgcase.InputError) as raised:
        avgcase.estimate(**{"problem": GAME, **keys})
    error = pickle.loads(pickle.dumps(raised.value))
    assert isinstance(error, ValueError)
    assert (error.field, str(error)) == (field, f"{field}: {error.reason}")


def test_warnings_point_at_the_caller():
    with warnings.catch_warnings(record=True) as heard:
        warnings.simplefilter("always")
        result = avgcase.estimate(problem=GAME, methods=["gradient"], **SMALL)
    assert [str(warning.message) for warning in heard] == result.warnings != []
    assert {(warning.category, warning.filename) for warning in heard} == {(avgcase.AvgcaseWarning, __file__)}
