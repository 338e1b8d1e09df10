"""The same numbers give the same result, whatever holds them."""

import json
import pickle
import tempfile
from fractions import Fraction
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import avgcase
from support import SMALL, command, timeless

X = np.array([[3, 0, 1], [0, 2, 0], [1, 0, 4], [0, 5, 0]])
FORMATS = ["csr", "csc", "coo", "lil", "dok", "dia", "bsr"]


def estimate(**source):
    problem = {"kind": "matrix", "as": "least-squares", **source}
    return avgcase.estimate(problem=problem, methods=["nesterov"], **SMALL)


def test_every_kind_of_matrix_arrives_as_its_numbers():
    spread = np.zeros((8, 9))
    spread[::-2, ::3] = X
    with pytest.warns(PendingDeprecationWarning):
        old = np.matrix(X)
    forms = [
        *(X.astype(kind) for kind in ["i1", "u8", ">i4", "f2", "f4", ">f8", np.longdouble, object]),
        np.asfortranarray(X),
        spread[::-2, ::3],
        old,
        np.ma.array(X),
        tuple(map(tuple, X)),
        list(X),
        pd.DataFrame(X, columns=list("abc"), index=list("wxyz")),
        pd.DataFrame(X).astype({0: "Int64", 1: "float32", 2: object}),
        *(kind(X).asformat(name) for name in FORMATS for kind in (sparse.coo_matrix, sparse.coo_array)),
    ]
    assert estimate(matrices=forms).to_dict()["spec"]["problem"]["matrices"] == [X.tolist()] * len(forms)


def test_a_stack_gives_what_its_list_and_its_file_give():
    stack = np.random.default_rng(0).normal(size=(70, 80, 3)).T
    np.save("é stack.npy", stack)
    result = estimate(matrices=stack)
    assert timeless(estimate(matrices=stack.tolist()).to_dict()) == timeless(result.to_dict())
    assert estimate(files=[Path("é stack.npy")]).methods == result.methods
    printed = command("run", "-", "--json", spec=result.spec.to_dict())
    assert timeless(json.loads(printed)) == timeless(result.to_dict())


def test_a_result_outlives_the_arrays_that_made_it(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    large = np.random.default_rng(0).normal(size=(300, 40))
    original = large.copy()
    result = estimate(matrices=[large])
    large[:] = 0
    with pytest.raises(avgcase.InputError):
        estimate(matrices=[large], noise=-1)
    assert list(tmp_path.iterdir()) == []
    np.testing.assert_array_equal(result.spec.problem.matrices[0], original)
    assert avgcase.run(pickle.loads(pickle.dumps(result))).methods == result.methods


def test_the_points_of_a_sweep_share_a_large_matrix():
    large = np.random.default_rng(0).normal(size=(2000, 10))
    problem = {"kind": "matrix", "matrices": [large], "as": "least-squares"}
    swept = avgcase.estimate(problem=problem, methods=["nesterov"], sweep={"seed": range(4)}, **SMALL)
    assert len(pickle.dumps(swept)) < 2 * large.nbytes


def test_solve_keeps_a_matrix_sparse():
    size = 20_000
    A = sparse.diags([-1.0, 4.0, -1.0], [-1, 0, 1], (size, size))
    b = pd.Series(np.cos(np.arange(size)))
    result = avgcase.solve(matrix=A, rhs=b, tolerance=1e-10)
    assert np.linalg.norm(A @ result.x - b) <= 1.01e-10 * np.linalg.norm(b)
    np.testing.assert_array_equal(avgcase.run(result).x, result.x)
    with pytest.raises(avgcase.InputError, match=r"problem.matrices\[0\]: .* 20,000 × 20,000"):
        estimate(matrices=[A])


def test_repeated_entries_add_up_without_overflow_and_stay_as_they_were():
    A = sparse.coo_matrix((np.array([100, 100, 1], "i1"), ([0, 0, 1], [0, 0, 1])))
    np.testing.assert_allclose(avgcase.solve(matrix=A, rhs=[200, 1], tolerance=1e-12).x, [1, 1], rtol=1e-9)
    assert A.nnz == 3


def test_tables_scalars_and_lists_of_names():
    table = np.eye(3, dtype=bool)
    game = avgcase.equilibrium(payoff={"matrix": sparse.csr_matrix(table)}, refine=np.True_, seed=np.array(3))
    assert (game.value.upper, game.spec.seed) == (pytest.approx(1 / 3, abs=1e-6), 3)
    learners = np.array(["ftl", "hedge"])
    played = avgcase.regret(losses={"kind": "table", "matrix": table}, learners=learners, runs=np.uint8(2))
    assert [learner.label for learner in played.learners] == list(learners)
    assert avgcase.solve(matrix=[[Fraction(1, 2)]], rhs=[np.float32(2)]).x == pytest.approx([4])


def test_eigenvalues_may_be_complex():
    def spec_with(values):
        return avgcase.estimate(problem={"kind": "eigenvalues", "dim": 4, "values": values}, **SMALL).spec.problem

    assert spec_with(np.array([2 + 1j, 3])).values.tolist() == [[2, 1], [3, 0]]
    assert spec_with([2 + 1j, 3]).to_dict()["values"] == [[2, 1], 3]


def spoilt(value):
    matrix = np.eye(3, dtype=type(value))
    matrix[1, 2] = value
    return matrix


@pytest.mark.parametrize(
    ("matrix", "field", "words"),
    [
        (spoilt(np.nan), "matrix[1][2]", "finite"),
        (np.asfortranarray(spoilt(-np.inf)), "matrix[1][2]", "-inf"),
        (spoilt(np.nan).tolist(), "matrix[1][2]", "finite"),
        (sparse.csc_matrix(spoilt(np.inf)), "matrix[1][2]", "finite"),
        (pd.DataFrame({"a": [1, 2], "b": pd.array([3, None], "Int64")}), "matrix[1][1]", "finite"),
        (spoilt(1j), "matrix", "complex"),
        (sparse.csr_matrix(spoilt(1j)), "matrix", "complex"),
        (np.ma.masked_equal(np.eye(3), 0), "matrix", "masked"),
        (pd.DataFrame({"a": [1, 2], "name": ["3", "4"]}), "matrix", "'name'"),
        (pd.DataFrame({"day": pd.date_range("2020-01-01", periods=2)}), "matrix", "'day'"),
        (np.zeros((2, 2), "datetime64[s]"), "matrix", "datetime"),
        (np.zeros((0, 3)), "matrix", "expected a matrix"),
        (np.ones(3), "matrix", "expected a matrix"),
        (np.broadcast_to(0.0, (10**5, 10**5)), "matrix", "100,000,000"),
        (np.broadcast_to(0.0, (4 * 10**7, 2)), "matrix", "16,777,216 rows"),
        (lambda x: x, "matrix", "function"),
        ({1: 2}, "matrix", "keys must be text"),
        ({1, 2}, "matrix", "{1, 2}"),
    ],
)
def test_what_is_no_real_matrix_is_refused(matrix, field, words):
    with pytest.raises(avgcase.InputError) as raised:
        avgcase.solve(matrix=matrix, rhs=[1, 2, 3])
    assert raised.value.field == field
    assert words in raised.value.reason
