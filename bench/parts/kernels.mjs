// Every row's kernels, on data that is with the backend already, beside a plain copy of the frame.

import { framesFor } from '../lib/rig.mjs';
import { chosen, loadRows } from '../lib/rows.mjs';
import { judgeKernel } from '../lib/targets.mjs';

export default async function* kernels(options, rig) {
  let rows = chosen(await loadRows(), options).filter(({ backends }) => backends?.includes(options.backend) ?? true);
  for (const [size, frame] of framesFor(options, [[rig.device ? '8k' : '4k', 'noise']])) {
    const stage = await rig.stage(size, frame);
    for (const row of rows) {
      const { entry } = await rig.time(row, stage);
      yield { ...entry, ...(rig.device && judgeKernel(entry)) };
    }
    rows = rows.filter(({ once }) => !once);
  }
}
