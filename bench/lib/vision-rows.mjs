// What the rows of the part `vision` share.

export const redsOf = (image) => image.toArray({ channels: 'red' }).read();
export const shareOf = (list, isOff) =>
  list.reduce((count, item, i) => count + Number(isOff(item, i)), 0) / list.length;

/** For a call of OpenCV's that fills a new matrix. */
export const intoMat = (call, read) => (cv, mat) => {
  const result = new cv.Mat();
  return { run: () => call(cv, mat, result), read: () => read(result) };
};
