import { applyEdits, errorAt, offsetBeforeEdits, type UserModule } from '../../wgsl/user-source.js';
import type { CheckedDevice } from './checked-device.js';

/** Has the device's compiler check a user's WGSL. That is quick, since it makes no pipeline. */
export async function validateModule(device: CheckedDevice, source: UserModule): Promise<void> {
  const code = applyEdits(source.text, source.edits);
  let module: GPUShaderModule | undefined;
  try {
    await device.check(`compiling ${source.name}`, () => {
      module = device.raw.createShaderModule({ label: source.name, code });
    });
  } catch (error) {
    const problem = await (await import('./diagnostics.js')).firstErrorOf(module, code);
    if (!problem) throw error;
    throw errorAt(source, offsetBeforeEdits(problem.offset, source.edits), problem.reason);
  }
}
