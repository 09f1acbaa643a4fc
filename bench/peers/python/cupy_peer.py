"""CuPy's filters and array functions, on data that is on the device."""

import cupy as cp
from cupy.cuda import cufft
from cupyx.scipy import fft, ndimage

from driver import HOLD_CYCLES, pixels_of, serve

hold = cp.RawKernel(
    'extern "C" __global__ void hold(long long cycles) {'
    "  for (long long start = clock64(); clock64() - start < cycles;);"
    "}",
    "hold",
)


def window(radius):
    return (2 * radius + 1, 2 * radius + 1, 1)


FILTERS = {
    "gaussianBlur": lambda image, sigma, **rest: ndimage.gaussian_filter(image, (sigma, sigma, 0), truncate=3, **rest),
    "boxBlur": lambda image, radius, **rest: ndimage.uniform_filter(image, window(radius), **rest),
    "median": lambda image, radius, **rest: ndimage.median_filter(image, window(radius), **rest),
    "dilate": lambda image, radius, **rest: ndimage.maximum_filter(image, window(radius), **rest),
}

PRIMITIVES = {
    "sum": lambda values: values.sum(dtype=cp.uint32),
    "sort": cp.sort,
}


def fourier_transform(words):
    """Runs cuFFT's plan itself, so that no work of CuPy's is timed."""
    values = words.view(cp.complex64)
    result = cp.empty_like(values)
    plan = fft.get_fft_plan(values, axes=(0, 1))

    def compute():
        plan.fft(values, result, cufft.CUFFT_FORWARD)
        return result

    return compute


def prepare(inputs, _setting, name, *parameters):
    if name == "fft":
        return fourier_transform(inputs[0])
    if name in PRIMITIVES:
        values = inputs[0].ravel()
        return lambda: PRIMITIVES[name](values)
    image = pixels_of(inputs[0])
    result = cp.empty_like(image)
    return lambda: FILTERS[name](image, *parameters, output=result, mode="nearest")


def time_repeats(compute, repeats):
    start, end = cp.cuda.Event(), cp.cuda.Event()
    hold((1,), (1,), (cp.int64(HOLD_CYCLES),))
    start.record()
    for _ in range(repeats):
        compute()
    end.record()
    end.synchronize()
    return cp.cuda.get_elapsed_time(start, end) / repeats


def sample(result, step):
    return result.ravel().view(cp.uint32)[::step].get()


# Fails here where there is no card.
cp.zeros(1)
serve(cp.__version__, lambda arrays: [cp.asarray(array) for array in arrays], prepare, time_repeats, sample)
