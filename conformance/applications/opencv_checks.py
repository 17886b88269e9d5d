"""OpenCV's UMat against its Mat. Usage: opencv_checks.py CHECK DEVICE_NAME"""
import sys

import cv2
import numpy as np

assert cv2.ocl.useOpenCL(), "OpenCV found no OpenCL device"
device = cv2.ocl.Device.getDefault().name()
assert device == sys.argv[2], f"The device is {device}"

random = np.random.default_rng(1)
colour = cv2.resize(random.integers(0, 256, (16, 24, 3), dtype=np.uint8), (96, 64), interpolation=cv2.INTER_CUBIC)
grey, other, _ = cv2.split(colour)
real = grey.astype(np.float32) / 255


def compare(operation, *inputs, tolerance=0):
    expected = operation(*inputs)
    assert np.any(expected), "The reference is all zeros"
    result = operation(*map(cv2.UMat, inputs))
    result = result.get() if isinstance(result, cv2.UMat) else result
    np.testing.assert_allclose(np.float64(result), np.float64(expected), rtol=0, atol=tolerance)


def check_add():
    compare(cv2.add, grey, other)


def check_addWeighted():
    compare(lambda a, b: cv2.addWeighted(a, 0.3, b, 0.6, 5), grey, other, tolerance=1)


def check_compare():
    compare(lambda a, b: cv2.compare(a, b, cv2.CMP_GT), grey, other)


def check_exp():
    compare(cv2.exp, real, tolerance=1e-5)


def check_transpose():
    compare(cv2.transpose, colour)


def check_flip():
    compare(lambda a: cv2.flip(a, -1), colour)


def check_sum():
    compare(cv2.sumElems, colour)


def check_countNonZero():
    compare(cv2.countNonZero, grey // 100)


def check_minMaxLoc():
    compare(lambda a: cv2.minMaxLoc(a)[:2], real * 0.5 + 0.1)


def check_gemm():
    compare(lambda a, b, c: cv2.gemm(a, b, 1, c, 2), real, real.T.copy(), real[:, :64].copy(), tolerance=1e-3)


def check_dft():
    compare(lambda a: cv2.dft(a, flags=cv2.DFT_COMPLEX_OUTPUT), real, tolerance=0.01)


def check_cvtColor():
    compare(lambda a: cv2.cvtColor(a, cv2.COLOR_BGR2YCrCb), colour, tolerance=1)


def check_threshold():
    compare(lambda a: cv2.threshold(a, 100, 255, cv2.THRESH_TOZERO)[1], grey)


def check_resize():
    compare(lambda a: cv2.resize(a, (131, 45)), colour, tolerance=1)


def check_warpAffine():
    compare(lambda a: cv2.warpAffine(a, np.array([[1, 0.25, -3], [-0.125, 1, 4.5]]), (96, 64)), real, tolerance=0.01)


def check_blur():
    compare(lambda a: cv2.blur(a, (5, 5)), grey, tolerance=1)


def check_GaussianBlur():
    compare(lambda a: cv2.GaussianBlur(a, (7, 7), 1.5), real, tolerance=1e-5)


def check_medianBlur():
    compare(lambda a: cv2.medianBlur(a, 5), grey)


def check_bilateralFilter():
    compare(lambda a: cv2.bilateralFilter(a, 5, 40, 3), grey, tolerance=1)


def check_Sobel():
    compare(lambda a: cv2.Sobel(a, cv2.CV_32F, 1, 0), real, tolerance=1e-5)


def check_erode():
    compare(lambda a: cv2.erode(a, np.ones((3, 5), np.uint8)), grey)


def check_pyrDown():
    compare(cv2.pyrDown, grey, tolerance=1)


def check_equalizeHist():
    compare(cv2.equalizeHist, grey, tolerance=1)


def check_integral():
    compare(cv2.integral, grey)


def check_Canny():
    compare(lambda a: cv2.Canny(a, 100, 200), grey)


def check_cornerHarris():
    compare(lambda a: cv2.cornerHarris(a, 3, 3, 0.04), real, tolerance=1e-6)


def check_matchTemplate():
    compare(lambda a, b: cv2.matchTemplate(a, b, cv2.TM_CCORR), real, real[8:16, 8:16].copy(), tolerance=1e-3)


globals()[f"check_{sys.argv[1]}"]()
