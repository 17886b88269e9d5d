"""PyOpenCL's side of algorithms.mjs. For each job named on a line of input, prints its milliseconds and a checksum."""
import sys
import time

import numpy as np
import pyopencl as cl
import pyopencl.array as arrays
from pyopencl.algorithm import RadixSort
from pyopencl.scan import InclusiveScanKernel

name, source, length, side, steps = *sys.argv[1:3], *map(int, sys.argv[3:])
context = cl.Context([next(d for p in cl.get_platforms() for d in p.get_devices() if d.name == name)])
queue = cl.CommandQueue(context)
pool = cl.tools.MemoryPool(cl.tools.ImmediateAllocator(queue))


def scrambled(count):
    words = np.arange(count, dtype=np.uint32) * np.uint32(0x9E3779B9)
    return (words ^ (words >> np.uint32(15))) * np.uint32(0x85EBCA6B)


keys = arrays.to_device(queue, scrambled(length))
indexes = arrays.arange(queue, length, dtype=np.uint32)
sums = arrays.empty_like(keys)
scanner = InclusiveScanKernel(context, np.uint32, "a + b", neutral="0")
sorter = RadixSort(context, "uint *keys, uint *values", key_expr="keys[i]", sort_arg_names=["keys", "values"])
laplacian = cl.Program(context, source).build().laplacian
b = scrambled(side * side) / 2**32


def scan():
    scanner(keys, sums, allocator=pool)
    return sums


def sort():
    (_, values), _ = sorter(keys, indexes, key_bits=32, allocator=pool)
    return values


def solve():
    r = arrays.to_device(queue, b, allocator=pool)
    x, p, q = arrays.zeros_like(r), r.copy(), arrays.empty_like(r)
    rr = float(arrays.dot(r, r).get())
    for _ in range(steps):
        laplacian(queue, (side, side), None, p.data, q.data, np.int32(side))
        alpha = rr / float(arrays.dot(p, q).get())
        x = x.mul_add(1, p, alpha)
        r = r.mul_add(1, q, -alpha)
        earlier, rr = rr, float(arrays.dot(r, r).get())
        p = r.mul_add(1, p, rr / earlier)
    return x.get()


for line in sys.stdin:
    start = time.perf_counter()
    result = {"scan": scan, "sort": sort, "solve": solve}[line.strip()]()
    queue.finish()
    elapsed = 1000 * (time.perf_counter() - start)
    host = result if isinstance(result, np.ndarray) else result.get()
    print(elapsed, host[::1009].sum(dtype=np.float64), flush=True)
