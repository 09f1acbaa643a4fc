"""torchvision's transforms, on planes of red, green and blue that are on the device."""

import math

import torch
import torchvision
from torchvision.transforms.v2 import functional

from driver import HOLD_CYCLES, pixels_of, serve, words_of

TASKS = {
    "saturate": functional.adjust_saturation,
    "gaussianBlur": lambda image, sigma: functional.gaussian_blur(image, 2 * math.ceil(3 * sigma) + 1, float(sigma)),
    "equalize": functional.equalize,
    "shrink": lambda image, width, height: functional.resize(
        image, [height, width], functional.InterpolationMode.BICUBIC, antialias=True
    ),
}


def load(arrays):
    return torch.from_numpy(pixels_of(arrays[0])).cuda()[..., :3].permute(2, 0, 1).contiguous()


def prepare(image, _setting, name, *parameters):
    return lambda: TASKS[name](image, *parameters)


def time_repeats(compute, repeats):
    start, end = (torch.cuda.Event(enable_timing=True) for _ in range(2))
    torch.cuda._sleep(HOLD_CYCLES)
    start.record()
    for _ in range(repeats):
        compute()
    end.record()
    end.synchronize()
    return start.elapsed_time(end) / repeats


def sample(result, step):
    return words_of(result.reshape(3, -1)[:, ::step].T.cpu().numpy())


# Fails here where there is no card.
torch.zeros(1, device="cuda")
serve(torchvision.__version__, load, prepare, time_repeats, sample)
