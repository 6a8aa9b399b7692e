import { join, resolve } from 'node:path';
import { Option, type Command } from 'commander';
import { HOST_CODE_TARGETS, type HostCodeTarget } from '../../common/recording.js';
import { detailsOf, type Respond } from './answer.js';
import { addTarget, requestOf, type TargetOptions } from './target.js';
import { columns } from './text-table.js';

interface ExportOptions extends TargetOptions {
  to: HostCodeTarget;
  output: string;
}

export function addExport(program: Command, respond: Respond): void {
  const command = program.command('export').description('write a stand-alone program that does what run does');
  addTarget(command)
    .addOption(
      new Option('--to <library>', 'what it is written for')
        .choices(Object.keys(HOST_CODE_TARGETS))
        .makeOptionMandatory(),
    )
    .requiredOption('-o, --output <folder>', 'the folder for the program, its kernel and its input')
    .action((target: string, options: ExportOptions) =>
      respond(async (engine) => {
        const { to, output } = options;
        const report = await engine.exportHostCode(await requestOf(target, options), to, resolve(output));
        const { findings, exported } = report;
        const text = exported
          ? `Exported a program for ${HOST_CODE_TARGETS[to]} to ${output}\n${columns(exported.files.map((file) => ['', file]))}` +
            `${join(output, 'run.sh')} builds and runs it, and it writes ${exported.outputs.map(({ file }) => file).join(', ') || 'nothing'}\n`
          : '';
        return { findings, text, details: { ...detailsOf(report), exported } };
      }),
    );
}
