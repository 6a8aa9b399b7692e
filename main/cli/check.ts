import type { Command } from 'commander';
import type { Respond } from './answer.js';
import { addOutputs, answerRun, type OutputOptions } from './outputs.js';
import { addProbe, withProbe, type ProbeOptions } from './probe.js';
import { addTarget, requestOf, type TargetOptions } from './target.js';

export function addCheck(program: Command, respond: Respond): void {
  const command = program
    .command('check')
    .description('run with every detector: bounds, races, unwritten pixels, NaN and more');
  addProbe(addOutputs(addTarget(command))).action(
    (target: string, options: TargetOptions & OutputOptions & ProbeOptions) =>
      respond(async (engine) => {
        const request = withProbe(await requestOf(target, options), options);
        return { ...(await answerRun(engine, 'check', request, options)), isCheck: true };
      }),
  );
}
