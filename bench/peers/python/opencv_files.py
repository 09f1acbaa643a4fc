"""The chain from file to file in OpenCV. It prints its milliseconds, less starting Python and loading the library."""

import os
import sys
import time

import cv2
import numpy as np

source, target = sys.argv[1:]
os.makedirs(os.path.dirname(target), exist_ok=True)
started = time.perf_counter()
image = cv2.transform(cv2.imread(source), 1.4 * np.eye(3) - 0.4 * np.array([[0.114, 0.587, 0.299]] * 3))
image = cv2.GaussianBlur(image, (19, 19), 3, borderType=cv2.BORDER_REPLICATE)
image = cv2.merge([cv2.equalizeHist(plane) for plane in cv2.split(image)])
cv2.imwrite(target, image, [cv2.IMWRITE_JPEG_QUALITY, 80] if target.endswith(".jpg") else [])
print(1000 * (time.perf_counter() - started))
