import type { Command } from 'commander';
import type { ArgumentRow, LaunchReport, PassReport } from '../../common/run/report.js';
import { detailsOf, type Respond } from './answer.js';
import { addTarget, requestOf, type TargetOptions } from './target.js';
import { columns } from './text-table.js';

const LONGEST_BINDING = 48;

function argumentRows(rows: ArgumentRow[]): string[][] {
  // A part of a matrix that the user has bound by hand needs a row of its own.
  const isFolded = (row: ArgumentRow) => row.partOf !== undefined && row.origin === 'inferred';
  return rows
    .filter((row) => !isFolded(row))
    .map(({ name, type, binding, origin, resolved = '' }) => {
      const parts = rows
        .filter((row) => row.partOf === name && isFolded(row))
        .map((row) => `${row.name} = ${row.resolved ?? row.binding}`);
      const shown = binding.length > LONGEST_BINDING ? `${binding.slice(0, LONGEST_BINDING - 1)}…` : binding;
      return ['', name, type, shown || '?', origin, [resolved, ...parts].filter(Boolean).join(', ')];
    });
}

function launchRows(launch: LaunchReport): string[][] {
  const { global, local, offset, round } = launch;
  const rows = [
    [
      '',
      'global size',
      round === 'exact' ? '' : `round ${round}`,
      global.text,
      global.origin,
      global.value?.join('×') ?? '',
    ],
    ['', 'local size', '', local.text || 'left to the driver', local.origin, local.value?.join('×') ?? ''],
  ];
  return offset.text ? [...rows, ['', 'offset', '', offset.text, offset.origin, offset.value?.join(', ') ?? '']] : rows;
}

function showPass({ kernel, arguments: rows, launch }: PassReport): string {
  return launch ? `kernel ${kernel}\n${columns([...argumentRows(rows), ...launchRows(launch)])}` : '';
}

export function addArgs(program: Command, respond: Respond): void {
  addTarget(program.command('args').description('show what each argument would get, without running')).action(
    (target: string, options: TargetOptions) =>
      respond(async (engine) => {
        const report = await engine.plan(await requestOf(target, options));
        // The table stands without a picture: only the sizes are missing.
        const findings = report.findings.filter(({ code }) => code !== 'input-missing');
        return { findings, text: report.passes.map(showPass).join('\n'), details: detailsOf(report) };
      }),
  );
}
