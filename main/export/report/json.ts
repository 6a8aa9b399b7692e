/** The JSON report, which also serves as a baseline. Within a version, members are only ever added. */
import * as z from 'zod';
import { fail, tried } from '../../../common/findings/failure.js';
import { hasErrors } from '../../../common/findings/finding.js';
import { baselineSchema, type Baseline } from '../../../common/profile/baseline.js';
import type { Study } from '../../../common/study.js';
import manifest from '../../../package.json' with { type: 'json' };

const FORMAT = 'kernelscope-report';
const VERSION = 1;

export function reportObject(study: Study) {
  const { device, input, passes, findings, tuning } = study;
  const rowsOf = (isParameter: boolean) =>
    passes.flatMap((pass) =>
      pass.arguments
        .filter(({ role }) => (role === 'parameter') === isParameter)
        .map(({ name, type, binding, origin, resolved }) => ({
          pass: pass.name,
          name,
          type,
          binding,
          origin,
          resolved,
        })),
    );
  return {
    format: FORMAT,
    version: VERSION,
    kernelscope: manifest.version,
    created: new Date().toISOString(),
    ok: !hasErrors(findings),
    findings: findings.map(({ pixels, ...finding }) => finding),
    device,
    input,
    sources: study.request.passes.map(({ name, file, source }) => ({ name, file, source })),
    arguments: rowsOf(true),
    settings: rowsOf(false),
    timing: study.timing ?? (tuning && { kernelMs: tuning.trials[tuning.best]?.kernelMs }),
    profile: study.profile,
    lines: study.lines,
    counting: study.counting,
    tuning,
  };
}

const headSchema = z.object({ format: z.literal(FORMAT), version: z.number() });

/** `file` names the text in findings. */
export function parseBaseline(text: string, file: string): Baseline {
  const refuse = (cause: string, fix = 'Make one with kernelscope profile --report FILE.json.') =>
    fail('file-unreadable', { message: `Cannot use ${file} as a baseline: ${cause}.`, fix });
  const json = tried((): unknown => JSON.parse(text)) ?? refuse('it is not JSON, or is cut short');
  const { version } = headSchema.safeParse(json).data ?? refuse("it is not one of Kernelscope's reports");
  if (version > VERSION)
    refuse(`its format version is ${version}, and this Kernelscope reads up to ${VERSION}`, 'Use a newer Kernelscope.');
  const { data, error } = baselineSchema.safeParse(json);
  return data ?? refuse(`it holds no whole profile (${error.issues[0]?.path.join('.')} is missing or wrong)`);
}
