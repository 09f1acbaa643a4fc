"""OpenCV on the CPU, on RGB or RGBA arrays. Each task writes into the array `out` where OpenCV lets it."""

import math

import cv2
import numpy as np

from driver import LUMA, pixels_of, serve, time_on_host, words_of

CLAMP = {"borderType": cv2.BORDER_REPLICATE}


def square(radius):
    return (2 * radius + 1, 2 * radius + 1)


def saturate(image, out, amount):
    matrix = np.eye(image.shape[2])
    matrix[:3, :3] = amount * np.eye(3) + (1 - amount) * LUMA
    return cv2.transform(image, matrix, out)


def gamma(image, out, power):
    return cv2.LUT(image, np.round(255 * (np.arange(256) / 255) ** (1 / power)).astype(np.uint8), out)


def equalize(image, out):
    return cv2.merge([cv2.equalizeHist(plane) for plane in cv2.split(image)], out)


def clahe(image, out):
    luma, *chroma = cv2.split(cv2.cvtColor(image, cv2.COLOR_RGB2YCrCb))
    return cv2.cvtColor(cv2.merge([cv2.createCLAHE(2, (8, 8)).apply(luma), *chroma]), cv2.COLOR_YCrCb2RGB, out)


def sharpen(image, out):
    blurred = cv2.GaussianBlur(image, square(3), 1, out, **CLAMP)
    return cv2.addWeighted(image, 2, blurred, -1, 0, blurred)


TASKS = {
    "saturate": saturate,
    "gamma": gamma,
    "equalize": equalize,
    "clahe": clahe,
    "sharpen": sharpen,
    "invert": cv2.bitwise_not,
    "grayscale": lambda image, out: cv2.cvtColor(image, cv2.COLOR_RGB2GRAY, out),
    "blur3x3": lambda image, out: cv2.GaussianBlur(image, square(1), 0, out, **CLAMP),
    "gaussianBlur": lambda image, out, sigma: cv2.GaussianBlur(
        image, square(math.ceil(3 * sigma)), sigma, out, **CLAMP
    ),
    "boxBlur": lambda image, out, radius: cv2.blur(image, square(radius), out, **CLAMP),
    "median": lambda image, out, radius: cv2.medianBlur(image, 2 * radius + 1, out),
    "dilate": lambda image, out, radius: cv2.dilate(image, np.ones(square(radius), np.uint8), out),
    "shrink": lambda image, out, *size: cv2.resize(image, size, out, interpolation=cv2.INTER_AREA),
    "enlarge": lambda image, out, *size: cv2.resize(image, size, out, interpolation=cv2.INTER_CUBIC),
    "flip": lambda image, out: cv2.flip(image, 1, out),
    "rotate90": lambda image, out: cv2.rotate(image, cv2.ROTATE_90_CLOCKWISE, out),
}


def load(arrays):
    pixels = pixels_of(arrays[0])
    return {"rgba": pixels, "rgb": cv2.cvtColor(pixels, cv2.COLOR_RGBA2RGB)}


def prepare(images, setting, name, *parameters):
    out = TASKS[name](images[setting], None, *parameters)
    return lambda: TASKS[name](images[setting], out, *parameters)


def sample(result, step):
    return words_of(result.reshape(result.shape[0] * result.shape[1], -1)[::step])


serve(cv2.__version__, load, prepare, time_on_host, sample)
