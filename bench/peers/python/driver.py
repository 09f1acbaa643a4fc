"""What the Python peers share: the requests that ../driver.mjs describes."""

import json
import sys
import time

import numpy as np

LUMA = np.array([0.299, 0.587, 0.114])
# The launches queue up behind about 5 ms of waiting, so the host's time for them is not counted.
HOLD_CYCLES = 10_000_000


def pixels_of(words):
    return words.view(np.uint8).reshape(*words.shape, 4)


def words_of(levels):
    """Packs rows of one, three or four levels as opaque pixels."""
    pixels = np.full((len(levels), 4), 255, np.uint8)
    pixels[:, :3] = levels[:, :3]
    return pixels.view(np.uint32).ravel()


def time_on_host(compute, repeats):
    started = time.perf_counter()
    for _ in range(repeats):
        compute()
    return 1000 * (time.perf_counter() - started) / repeats


def serve(version, load, prepare, time_repeats, sample):
    """
    `load(arrays)` puts arrays of words in the peer's own form. `prepare(inputs, setting, name, *parameters)` gives a
    function that computes a result. `sample(result, step)` gives every step-th word of one.
    """
    inputs = compute = None
    for line in sys.stdin:
        request, *words = line.split()
        answer = ""
        try:
            if request == "version":
                answer = version
            elif request == "load":
                width, height, *names = words
                inputs = load([np.fromfile(name, np.uint32).reshape(int(height), int(width)) for name in names])
            elif request == "prepare":
                compute = prepare(inputs, *words[:2], *map(json.loads, words[2:]))
            elif request == "time":
                answer = time_repeats(compute, int(words[0]))
            else:
                count, step = map(int, words)
                answer = " ".join(map(str, sample(compute(), step)[:count].tolist()))
            print("ok", answer, flush=True)
        except Exception as error:
            print("error", *repr(error).split(), flush=True)
