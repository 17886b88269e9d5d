"""clFFT against NumPy. Usage: clfft_checks.py CHECK DEVICE_NAME"""
import ctypes
import sys
from ctypes import byref, c_size_t, c_void_p

import numpy as np
import pyopencl as cl
import pyopencl.array as cla

# From clFFT.h.
INTERLEAVED, HERMITIAN, REAL = 1, 3, 5
FORWARD, BACKWARD = -1, 1
SINGLE, DOUBLE = 1, 2
OUT_OF_PLACE = 2

device = cl.get_platforms()[0].get_devices()[0]
assert device.name == sys.argv[2], f"The device is {device.name}"
queue = cl.CommandQueue(cl.Context([device]))
library = ctypes.CDLL("libclFFT.so.2")
random = np.random.default_rng(1)


def call(name, *arguments):
    status = getattr(library, f"clfft{name}")(*arguments)
    assert status == 0, f"clfft{name} gave {status}"


def handle(thing):
    return c_void_p(thing.int_ptr)


def sizes(shape):
    """clFFT lists the fastest dimension first, and NumPy last."""
    return (c_size_t * len(shape))(*reversed(shape))


def compare(data, expected, direction=FORWARD, layouts=(INTERLEAVED, INTERLEAVED)):
    """The first axis is the batch."""
    is_double = data.dtype == np.complex128
    single = np.float32 if layouts[1] == REAL else np.complex64
    source = cla.to_device(queue, np.ascontiguousarray(data))
    target = cla.zeros(queue, expected.shape, np.complex128 if is_double else single)
    batch, *lengths = max(data.shape, expected.shape)
    plan = c_size_t()
    call("CreateDefaultPlan", byref(plan), handle(queue.context), len(lengths), sizes(lengths))
    call("SetPlanPrecision", plan, DOUBLE if is_double else SINGLE)
    call("SetLayout", plan, *layouts)
    call("SetResultLocation", plan, OUT_OF_PLACE)
    call("SetPlanBatchSize", plan, c_size_t(batch))
    for setter, array in ("SetPlanInStride", source), ("SetPlanOutStride", target):
        call(setter, plan, len(lengths), sizes([step // array.dtype.itemsize for step in array.strides[1:]]))
    call("SetPlanDistance", plan, c_size_t(source.size // batch), c_size_t(target.size // batch))
    queues, sources, targets = (byref(handle(each)) for each in (queue, source.data, target.data))
    call("BakePlan", plan, 1, queues, None, None)
    call("EnqueueTransform", plan, direction, 1, queues, 0, None, None, sources, targets, None)
    tolerance = (1e-12 if is_double else 1e-5) * abs(expected).max()
    np.testing.assert_allclose(target.get(), expected, rtol=0, atol=tolerance)
    call("DestroyPlan", byref(plan))


def noise(*shape, dtype=np.complex64):
    return (random.normal(size=shape) + 1j * random.normal(size=shape)).astype(dtype)


def compare_forward(data):
    compare(data, np.fft.fftn(data, axes=range(1, data.ndim)))


def check_power_of_two():
    compare_forward(noise(3, 1024))


def check_mixed_radices():
    for length in 3 * 5 * 7, 11 * 13:
        compare_forward(noise(2, length))


def check_several_passes():
    compare_forward(noise(1, 2**15))


def check_backward():
    data = noise(2, 256)
    compare(data, np.fft.ifft(data), BACKWARD)


def check_two_dimensions():
    compare_forward(noise(2, 24, 64))


def check_three_dimensions():
    compare_forward(noise(1, 4, 10, 16))


def check_real_to_complex():
    data = noise(3, 120).real
    compare(data, np.fft.rfft(data), FORWARD, (REAL, HERMITIAN))


def check_complex_to_real():
    data = noise(3, 120).real
    compare(np.fft.rfft(data).astype(np.complex64), data, BACKWARD, (HERMITIAN, REAL))


def check_widest_precision():
    compare_forward(noise(2, 360, dtype=np.complex128 if device.double_fp_config else np.complex64))


call("Setup", None)
globals()[f"check_{sys.argv[1]}"]()
call("Teardown")
