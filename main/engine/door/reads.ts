/** The files that a request reads. All but its headers are known before it runs. */
import { basename, dirname } from 'node:path';
import { pathsIn } from '../../../common/bindings/binding.js';
import { readDirectives } from '../../../common/bindings/directives.js';
import { peekBinding } from '../../../common/plan/infer.js';
import type { RunReport } from '../../../common/run/report.js';
import type { CheckOptions, RunRequest } from '../../../common/run/request.js';
import { readSource } from '../../../common/source/read.js';
import { pairedPath, type Named } from '../../images/patterns.js';
import { Door, type Read } from './door.js';

export interface ReadingJob {
  request: RunRequest;
  options?: CheckOptions;
  report?: Partial<Pick<RunReport, 'reads' | 'passes'>>;
}

/** The paths of `file(…)` bindings and of the reference, which may be patterns, with the folders that they start from. */
export function sideFilesOf({ request: { passes, folder = '.' }, options }: ReadingJob) {
  const bindings = passes.flatMap(({ source, file, bindings: stated = {}, defines, enabled = true }) => {
    if (!enabled) return [];
    const lines =
      /\bfile\s*\(/.test(source) && source.includes('@arg') ? readSource({ text: source, defines }).annotations : [];
    // Another line may be whole only with the headers.
    const own = lines.flatMap((line) =>
      line.name === 'arg' && line.text.includes('file') ? [...readDirectives([line]).arg] : [],
    );
    return [
      ...Object.keys(stated)
        .sort()
        .map((name) => ({ text: stated[name]!, from: folder })),
      ...own.flatMap(([name, { text }]) => (name in stated ? [] : { text, from: file ? dirname(file) : folder })),
    ];
  });
  const reference = options?.expect?.picture;
  return [
    ...bindings.flatMap(({ text, from }) =>
      pathsIn(peekBinding(text)).map((pattern) => ({ pattern, from, kind: 'bound file' })),
    ),
    ...(reference?.kind === 'file' ? [{ pattern: reference.path, from: folder, kind: 'reference' }] : []),
  ];
}

/** The reference's path may follow the input's. */
export function withPairedReference(options: CheckOptions, input: Named | undefined, folder = '.'): CheckOptions {
  const { expect } = options;
  if (expect?.picture.kind !== 'file') return options;
  const picture = { ...expect.picture, path: pairedPath(expect.picture.path, input, folder) };
  return { ...options, expect: { ...expect, picture } };
}

export const readAs = (kind: string, path: string | undefined): Read[] =>
  path === undefined ? [] : [{ path, role: `the ${kind} ${basename(path)}` }];

export function readsOf(job: ReadingJob): Read[] {
  const { request, report } = job;
  const input = request.input?.kind === 'file' ? request.input : undefined;
  return [
    readAs('input', input?.path),
    readAs('project', request.project),
    ...request.passes.map(({ file }) => readAs('source', file)),
    ...sideFilesOf(job).map(({ pattern, from, kind }) => readAs(kind, pairedPath(pattern, input, from))),
    ...(report?.passes ?? []).flatMap(({ includes = [] }) => includes.map((path) => readAs('header', path))),
    ...(report?.reads ?? []).map(({ path }) => readAs('file', path)),
  ].flat();
}

export const doorFor = (job: ReadingJob, others: Read[] = []): Door => new Door([...readsOf(job), ...others]);
