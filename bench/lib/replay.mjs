// Kiln submits a request once, and a pair of timestamps round it adds about 5 µs. To time it as the copy and the peers
// are timed, back to back, its commands are noted down and encoded again, as a CUDA graph would replay them.

import { timeCommands, USAGE } from './device.mjs';

const PASS_METHODS = ['setPipeline', 'setBindGroup', 'dispatchWorkgroups', 'dispatchWorkgroupsIndirect'];

/** Tells `listener` of each call of those methods, and of what it returned. */
function spy(target, methods, listener) {
  for (const method of methods) {
    const original = target[method];
    Object.defineProperty(target, method, {
      configurable: true,
      value(...args) {
        const result = original.apply(target, args);
        listener({ method, args }, result);
        return result;
      },
    });
  }
}

function noteCommands(encoder, commands) {
  spy(encoder, ['beginComputePass'], (_, pass) =>
    spy(pass, PASS_METHODS, (call) => commands.push({ ...call, inPass: true })),
  );
  spy(encoder, ['clearBuffer', 'copyBufferToBuffer'], (call) => {
    const isTransfer = call.args.some((argument) => argument?.usage & (USAGE.MAP_READ | USAGE.MAP_WRITE));
    if (!isTransfer) commands.push(call);
  });
}

function encodeRepeats(encoder, commands, repeats) {
  let pass;
  for (let i = 0; i < repeats; i++) {
    for (const { method, args, inPass } of commands) {
      if (!inPass) pass?.end();
      pass = inPass ? (pass ?? encoder.beginComputePass()) : undefined;
      (pass ?? encoder)[method](...args);
    }
  }
  pass?.end();
}

/**
 * An engine destroys its spare buffers after two idle seconds, which slow replays outlast. This gives a function that
 * runs some work, and puts off the destruction of the device's buffers until that has ended.
 */
export function bufferKeeperOf(device) {
  let waiting;
  spy(device, ['createBuffer'], ({ args: [{ usage }] }, buffer) => {
    if (!(usage & USAGE.STORAGE)) return;
    const destroy = buffer.destroy.bind(buffer);
    Object.defineProperty(buffer, 'destroy', { value: () => (waiting ? waiting.push(destroy) : destroy()) });
  });
  return async (work) => {
    waiting = [];
    try {
      return await work();
    } finally {
      for (const destroy of waiting) destroy();
      waiting = undefined;
    }
  };
}

/**
 * Runs `request`, and gives a function that times repeats of its dispatches, clears and copies on the device. That is
 * good only until the engine's next request, which reuses the buffers.
 */
export async function record(device, request) {
  const commands = [];
  spy(device, ['createCommandEncoder'], (_, encoder) => noteCommands(encoder, commands));
  try {
    await request();
  } finally {
    delete device.createCommandEncoder;
  }
  if (!commands.some(({ inPass }) => inPass)) throw new Error('the request dispatched nothing');
  return async (repeats) =>
    (await timeCommands(device, (encoder) => encodeRepeats(encoder, commands, repeats))) / repeats;
}
