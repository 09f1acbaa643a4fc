// Shares a recording's commands out among submissions. A heavy dispatch has been cut into parts for this already.
import type { Command, RecordedPass } from './recording.js';

/** The device starts on a long chain while the rest of it is encoded. */
const MOST_PASSES = 200;

/** Some or all of a pass's commands. */
export interface PassPart {
  readonly pass: RecordedPass;
  readonly commands: Command[];
}

/** What goes in one submission. */
export interface Batch {
  readonly parts: PassPart[];
  work: number;
}

/** There is at least one batch, which the small transfers need. */
export function batchesOf(passes: readonly RecordedPass[], mostWork: number): Batch[] {
  const batches: Batch[] = [{ parts: [], work: 0 }];
  let [batch] = batches;
  for (const pass of passes) {
    for (const command of pass.commands) {
      const work = command.kind === 'dispatch' ? command.work : 0;
      if (batch.parts.length > MOST_PASSES || (batch.work > 0 && batch.work + work > mostWork)) {
        batch = { parts: [], work: 0 };
        batches.push(batch);
      }
      if (batch.parts.at(-1)?.pass !== pass) batch.parts.push({ pass, commands: [] });
      batch.parts[batch.parts.length - 1].commands.push(command);
      batch.work += work;
    }
  }
  return batches;
}

export function activityOf({ parts }: Batch): string {
  return parts.length > 0 ? `running ${[...new Set(parts.map(({ pass }) => pass.name))].join(', ')}` : 'copying';
}
