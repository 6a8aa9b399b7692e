import type { Command } from 'commander';
import type { Respond } from './answer.js';
import { addInputs, isBatch, answerBatch, type BatchOptions } from './batch.js';
import { addOutputs, answerRun } from './outputs.js';
import { addProbe, withProbe } from './probe.js';
import { addTarget, requestOf } from './target.js';

export function addRun(program: Command, respond: Respond): void {
  const command = program
    .command('run')
    .description('run a kernel on a picture, or on a batch of them, and save its outputs');
  addProbe(addOutputs(addTarget(command, addInputs))).action((target: string, more: string[], given: BatchOptions) =>
    respond(async (engine) => {
      const inputs = [...(given.input ?? []), ...more];
      if (await isBatch(inputs, given)) return answerBatch(engine, target, inputs, given);
      const options = { ...given, input: inputs[0], page: given.page === 'all' ? undefined : given.page };
      return answerRun(engine, 'run', withProbe(await requestOf(target, options), options), options);
    }),
  );
}
