"""PyOpenCL against NumPy. Usage: pyopencl_checks.py CHECK DEVICE_NAME"""
import sys
import threading
import warnings

import numpy as np
import pyopencl as cl
import pyopencl.array as cla
from numpy.testing import assert_allclose, assert_array_equal

device = cl.get_platforms()[0].get_devices()[0]
assert device.name == sys.argv[2], f"The device is {device.name}"
context = cl.Context([device])
queue = cl.CommandQueue(context, properties=cl.command_queue_properties.PROFILING_ENABLE)
flags = cl.mem_flags

# A prime, so that the last work-group is never full.
COUNT = 3001
random = np.random.default_rng(1)
x, y = random.uniform(0.5, 2, (2, COUNT)).astype(np.float32)
integers = random.integers(0, 1000, COUNT, dtype=np.int32)

TRIPLE = "kernel void triple(global int *a) { a[get_global_id(0)] *= 3; }"


def upload(array):
    return cla.to_device(queue, array)


def check_arrays():
    from pyopencl import clmath

    a, b = upload(x), upload(y)
    assert_allclose((a * b + a / b).get(), x * y + x / y, rtol=1e-5)
    assert_allclose(clmath.exp(a).get(), np.exp(x), rtol=1e-5)
    indices = upload(integers)
    assert_array_equal(cla.take(a, indices).get(), x[integers])
    assert_array_equal(indices[17:900].astype(np.int64).get(), integers[17:900])
    assert_array_equal(cla.zeros(queue, COUNT, np.int16).get(), 0)


def check_elementwise():
    from pyopencl.elementwise import ElementwiseKernel

    blend = ElementwiseKernel(
        context, "float t, float *x, float *y, float *z", "z[i] = mix(x[i], sqrt(y[i]), t)"
    )
    z = cla.empty(queue, COUNT, np.float32)
    blend(np.float32(0.25), upload(x), upload(y), z)
    assert_allclose(z.get(), 0.75 * x + 0.25 * np.sqrt(y), rtol=1e-5)


def check_reduction():
    assert cla.sum(upload(integers)).get() == integers.sum()
    assert cla.max(upload(x)).get() == x.max()
    assert_allclose(cla.dot(upload(x), upload(y)).get(), x.astype(float) @ y, rtol=1e-5)


def check_scan():
    assert_array_equal(cla.cumsum(upload(integers)).get(), integers.cumsum())


def check_sort():
    from pyopencl.algorithm import RadixSort

    sort = RadixSort(context, "int *keys, float *values", "keys[i]", ["keys", "values"])
    (keys, values), _ = sort(upload(integers), upload(x), key_bits=10)
    order = integers.argsort(kind="stable")
    assert_array_equal(keys.get(), integers[order])
    assert_array_equal(values.get(), x[order])


def philox(counter, key):
    """Philox4x32-10, from Salmon and others, "Parallel random numbers: as easy as 1, 2, 3"."""
    (a, b, c, d), (k, l) = counter, key
    for _ in range(10):
        p, q = a * 0xD2511F53, c * 0xCD9E8D57
        a, b, c, d = (q >> 32) ^ b ^ k, q % 2**32, (p >> 32) ^ d ^ l, p % 2**32
        k, l = (k + 0x9E3779B9) % 2**32, (l + 0xBB67AE85) % 2**32
    return a, b, c, d


def check_random():
    from pyopencl.clrandom import PhiloxGenerator

    generator = PhiloxGenerator(context, key=[7], counter=[1, 2, 3, 4])
    numbers = generator.uniform(queue, COUNT, np.float32).get()
    # Each work-item makes four numbers at a time, with its id as the first word of the key.
    assert_allclose(numbers[:8] * 2.0**32, philox((1, 2, 3, 4), (0, 7)) + philox((1, 2, 3, 4), (1, 7)), rtol=1e-6)
    assert_allclose(np.sort(numbers), np.linspace(0, 1, COUNT), atol=0.04)


def check_images():
    source = """
        kernel void halve(read_only image2d_t large, sampler_t sampler, write_only image2d_t small) {
          int2 at = (int2)(get_global_id(0), get_global_id(1));
          write_imagef(small, at, read_imagef(large, sampler, convert_float2(2 * at + 1)));
        }"""
    pixels = random.integers(0, 256, (20, 36, 4), dtype=np.uint8)
    large = cl.image_from_array(context, pixels, 4, norm_int=True)
    rgba = cl.ImageFormat(cl.channel_order.RGBA, cl.channel_type.FLOAT)
    small = cl.Image(context, flags.WRITE_ONLY, rgba, shape=(18, 10))
    sampler = cl.Sampler(context, False, cl.addressing_mode.CLAMP_TO_EDGE, cl.filter_mode.LINEAR)
    cl.Program(context, source).build().halve(queue, (18, 10), None, large, sampler, small)
    result = np.empty((10, 18, 4), np.float32)
    cl.enqueue_copy(queue, result, small, origin=(0, 0), region=(18, 10))
    assert_allclose(result, pixels.reshape(10, 2, 18, 2, 4).mean((1, 3)) / 255, atol=0.005)


def check_maps():
    triple = cl.Program(context, TRIPLE).build().triple
    host = np.zeros_like(integers)
    plain = cl.Buffer(context, flags.READ_WRITE, integers.nbytes)
    for buffer in plain, cl.Buffer(context, flags.USE_HOST_PTR, hostbuf=host):
        view, _ = cl.enqueue_map_buffer(queue, buffer, cl.map_flags.WRITE, 0, COUNT, np.int32)
        with view.base:
            view[:] = integers
        triple(queue, (COUNT,), None, buffer)
        view, _ = cl.enqueue_map_buffer(queue, buffer, cl.map_flags.READ, 400, 50, np.int32)
        with view.base:
            assert_array_equal(view, 3 * integers[100:150])
            if buffer is not plain:
                assert view.ctypes.data == host[100:].ctypes.data, "The map is not in the host's array"
    queue.finish()


def check_events():
    status = cl.command_execution_status
    triple = cl.Program(context, TRIPLE).build().triple
    array = upload(integers)
    gate, called, reported = cl.UserEvent(context), threading.Event(), []
    launch = triple(queue, (COUNT,), None, array.data, wait_for=[gate])
    result = np.zeros_like(integers)
    read = cl.enqueue_copy(queue, result, array.data, is_blocking=False)
    read.set_callback(status.COMPLETE, lambda code: (reported.append((code, result.copy())), called.set()))
    queue.flush()
    assert not called.wait(0.1), "The read did not wait for the user event"
    gate.set_status(status.COMPLETE)
    # This thread makes no OpenCL call here, so the driver has to call back by itself.
    assert called.wait(20), "The callback never came"
    [(code, seen)] = reported
    assert code == status.COMPLETE
    assert_array_equal(seen, 3 * integers)
    times = launch.profile
    assert times.queued <= times.submit <= times.start <= times.end


def check_binaries():
    from pyopencl.cache import create_built_program_from_source_cached as build_cached

    # PyOpenCL only warns when its cache fails.
    warnings.filterwarnings("error", message=".*caching failed")
    for is_second in False, True:
        program, was_cached = build_cached(context, TRIPLE, b"", cache_dir="binaries", include_path=[])
        assert was_cached == is_second
        array = upload(integers)
        cl.Kernel(program, "triple")(queue, (COUNT,), None, array.data)
        assert_array_equal(array.get(), 3 * integers)


def check_errors():
    try:
        cl.Program(context, "kernel void k(global int *a) { *a = no_such_name; }").build()
    except cl.RuntimeError as error:
        assert error.code == cl.status_code.BUILD_PROGRAM_FAILURE
        assert "no_such_name" in str(error), "The build log does not name the cause"
    else:
        raise AssertionError("A wrong program was built")


globals()[f"check_{sys.argv[1]}"]()
