import type { Command } from 'commander';
import type { Respond } from './answer.js';
import { addInputs, isBatch, runBatch, type BatchOptions } from './batch.js';
import { addOutputs, deliver, expectationOf, refuseOverwriting } from './outputs.js';
import { addProbe, withProbe } from './probe.js';
import { addTarget, requestOf } from './target.js';

export function addRun(program: Command, respond: Respond): void {
  const command = program
    .command('run')
    .description('run a kernel on a picture, or on a batch of them, and save its outputs');
  addProbe(addOutputs(addTarget(command, addInputs))).action((target: string, more: string[], given: BatchOptions) =>
    respond(async (engine) => {
      const inputs = [...(given.input ?? []), ...more];
      if (await isBatch(inputs, given)) return runBatch(engine, target, inputs, given);
      const options = { ...given, input: inputs[0], page: given.page === 'all' ? undefined : given.page };
      const request = withProbe(await requestOf(target, options), options);
      refuseOverwriting(request, options);
      return deliver(engine, await engine.run(request, expectationOf(options)), options);
    }),
  );
}
