/** What a command has to say, as text or as JSON, and the exit status that goes with it. */
import { relative } from 'node:path';
import { styleText } from 'node:util';
import { meansUnreadableInput } from '../../common/findings/codes/files.js';
import type { CallPlace, Finding } from '../../common/findings/finding.js';
import type { RunReport } from '../../common/run/report.js';
import type { DeviceManager } from '../engine/device-manager.js';
import { failingOf } from '../engine/verdict.js';

export interface Answer {
  findings: Finding[];
  /** For standard output. */
  text: string;
  /** The JSON object's other members. */
  details: object;
  /** Warnings fail the command too. */
  isCheck?: boolean;
  /** Those of the findings that were printed as they came. */
  shown?: Set<Finding>;
  /** Set by a command that has run the user's program, whose standard output and exit status are then its own. */
  wrapped?: { status: number; advisory: Finding[] };
}

export type Respond = (work: (engine: DeviceManager) => Promise<Answer>) => Promise<void>;

export const failed = (findings: Finding[]): Answer => ({ findings, text: '', details: {} });

export function detailsOf(report: RunReport): object {
  const rows = report.passes.flatMap((pass) => pass.arguments);
  const shown = (isParameter: boolean) =>
    rows
      .filter(({ role }) => (role === 'parameter') === isParameter)
      .map(({ name, type, binding, origin, resolved, partOf }) => ({ name, type, binding, origin, resolved, partOf }));
  const { device, timing, printed } = report;
  const [pass] = report.passes;
  const outputs = report.outputs.map(({ name, info }) => ({ name, ...info }));
  return {
    arguments: shown(true),
    settings: shown(false),
    kernel: pass?.kernel,
    launch: pass?.launch,
    device,
    outputs,
    timing,
    printed,
  };
}

const WRONG_USAGE = ['usage', 'format-unwritable', 'output-in-the-way'];

export function exitStatus({ findings, isCheck, wrapped }: Answer): number {
  const advisory = new Set(wrapped?.advisory);
  const failing = failingOf(findings, { isCheck }).filter((finding) => !advisory.has(finding));
  if (failing.some(({ code }) => WRONG_USAGE.includes(code) || meansUnreadableInput(code))) return 2;
  return failing.length ? 1 : (wrapped?.status ?? 0);
}

/** Names and printed text come from users' files, and must not steer a terminal. */
const tame = (text: string): string => text.replace(/[^\P{Cc}\n\t]/gu, '\uFFFD');

const COLOURS = { error: 'red', warning: 'yellow', note: 'cyan' } as const;

function showPath(file: string): string {
  const near = relative('.', file);
  return near.startsWith('..') ? file : near;
}

const showCall = ({ call, name, role, file, line }: CallPlace): string =>
  tame(`  ${file ? `${showPath(file)}:${line}` : `call ${call}`}: ${role} (${name})\n`);

/** In the form that compilers use, which editors can jump to. */
function showFinding({ severity, code, message, fix, file, line, column, count, calls = [] }: Finding): string {
  const place = line ? `${[showPath(file ?? 'kernel'), line, column].filter(Boolean).join(':')}: ` : '';
  const label = process.stderr.isTTY && process.stderr.hasColors() ? styleText(COLOURS[severity], severity) : severity;
  return `${tame(place)}${label}: ${tame(message)} [${code}${count && count > 1 ? `, ${count} times` : ''}]\n${calls
    .slice(calls[0]?.line && calls[0].line === line ? 1 : 0)
    .map(showCall)
    .join('')}  fix: ${tame(fix)}\n`;
}

export function printAnswer(answer: Answer, asJson: boolean): void {
  const { findings, text, details, shown, wrapped } = answer;
  if (asJson) {
    const whole = { ok: exitStatus(answer) === 0, findings, arguments: [], ...details };
    process.stdout.write(
      `${JSON.stringify(whole, (key, value: unknown) => (key === 'pixels' ? undefined : value), 2)}\n`,
    );
    return;
  }
  (wrapped ? process.stderr : process.stdout).write(tame(text));
  process.stderr.write(
    findings
      .filter((finding) => !shown?.has(finding))
      .map(showFinding)
      .join(''),
  );
}
