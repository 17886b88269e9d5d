"""Prints, as JSON, what PyOpenCL computes in double precision on the first device."""
import json

import numpy as np
import pyopencl as cl
import pyopencl.array as cla
from pyopencl import clmath
from pyopencl.clrandom import PhiloxGenerator, ThreefryGenerator

COUNT = 3001
queue = cl.CommandQueue(cl.Context([cl.get_platforms()[0].get_devices()[0]]))
x, y = (cla.to_device(queue, row) for row in np.random.default_rng(1).uniform(0.5, 2, (2, COUNT)))
seeds = {"key": [7], "counter": [1, 2, 3, 4]}

results = {
    "arithmetic": x * y + x / y - clmath.sqrt(x),
    "functions": clmath.exp(x) + clmath.log(y) * clmath.sin(1000 * x) + x**y,
    "complex": abs((x + 1j * y) ** 3),
    "scan": cla.cumsum(x) / COUNT,
    "dot": cla.dot(x, y) / COUNT,
    "uniform": PhiloxGenerator(queue.context, **seeds).uniform(queue, COUNT, np.float64),
    "normal": ThreefryGenerator(queue.context, key=[7, 8, 9], counter=seeds["counter"]).normal(queue, COUNT, np.float64),
}
print(json.dumps({name: array.get().ravel().tolist() for name, array in results.items()}))
