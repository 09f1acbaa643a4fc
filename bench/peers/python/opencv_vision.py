"""OpenCV on the CPU, for the rows of the part `vision` that NPP has no call for."""

import cv2
import numpy as np

from driver import serve, time_on_host, words_of


def contours(data, width, height, turns_only):
    mask = data[: width * height].reshape(height, width)
    chain = cv2.CHAIN_APPROX_SIMPLE if turns_only else cv2.CHAIN_APPROX_NONE
    # RETR_TREE takes seconds on this many contours, which would flatter Kiln.
    return lambda: cv2.findContours(mask, cv2.RETR_LIST, chain)[0]


def denoise(data, width, height, strength):
    photo = data[: 3 * width * height].reshape(height, width, 3)
    return lambda: cv2.fastNlMeansDenoisingColored(photo, None, strength, strength, 7, 21)


def prepare(data, _setting, name, *parameters):
    return {"contours": contours, "denoise": denoise}[name](data, *parameters)


def sample(result, step):
    """A picture's pixels, or the contours' lengths in order of size."""
    if isinstance(result, np.ndarray):
        return words_of(result.reshape(-1, 3)[::step])
    return np.sort([len(contour) for contour in result])[::step]


serve(cv2.__version__, lambda arrays: arrays[0].view(np.uint8).ravel(), prepare, time_on_host, sample)
