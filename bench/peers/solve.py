"""SciPy's conjugate gradients on a five-point Laplacian. Prints the seconds a matvec of each repeat."""

import json
import sys
import time

import numpy as np
import scipy.sparse as sparse
from scipy.sparse.linalg import cg

job = json.loads(sys.argv[1])
line = sparse.diags_array([-1.0, 2.0, -1.0], offsets=[-1, 0, 1], shape=(job["side"],) * 2)
A = sparse.csr_array(sparse.kronsum(line, line))
b = np.ones(A.shape[0])


def once() -> float:
    steps = []
    began = time.perf_counter()
    cg(A, b, rtol=1e-6, callback=lambda _: steps.append(1))
    return (time.perf_counter() - began) / len(steps)


once()
print(json.dumps([once() for _ in range(job["repeats"])]))
