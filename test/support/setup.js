// Dawn waits for the device by polling with setImmediate, which takes a whole core from the software driver that it is
// waiting for. Its callbacks are native functions, so they can be told from all others and made to wait a moment.

const schedule = globalThis.setImmediate;

function isNative(callback) {
  return Function.prototype.toString.call(callback).includes('[native code]');
}

globalThis.setImmediate = Object.assign((callback, ...args) => {
  return isNative(callback) && callback.name === '' ? setTimeout(callback, 1, ...args) : schedule(callback, ...args);
}, schedule);
