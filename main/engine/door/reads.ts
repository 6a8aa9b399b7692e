/** The files that a request reads. All but its headers are known before it runs. */
import { basename, dirname } from 'node:path';
import { LRUCache } from 'lru-cache';
import { pictureIn } from '../../../common/bindings/binding.js';
import { readDirectives } from '../../../common/bindings/directives.js';
import { peekBinding } from '../../../common/plan/infer.js';
import type { PictureRef } from '../../../common/references.js';
import type { RunReport } from '../../../common/run/report.js';
import type { CheckOptions, RunRequest } from '../../../common/run/request.js';
import { readSource } from '../../../common/source/read.js';
import { pairedPath } from '../../images/patterns.js';
import { Door, type Read } from './door.js';

export interface Reader {
  request: RunRequest;
  options?: CheckOptions;
  report?: Partial<Pick<RunReport, 'reads' | 'passes'>>;
}

/** The paths of `file(…)` bindings and of the reference, which may be patterns, with the folders that they start from. */
export function sideFilesOf({ request: { passes, folder = '.' }, options }: Reader) {
  const bindings = passes.flatMap(({ source, file, bindings: stated = {}, defines, enabled = true }) => {
    if (!enabled) return [];
    const lines = source.includes('file') ? readSource({ text: source, defines }).annotations : [];
    const own = lines.flatMap((line) => (line.name === 'arg' ? [...readDirectives([line]).arg] : []));
    return [
      ...Object.keys(stated)
        .sort()
        .map((name) => ({ text: stated[name]!, from: folder })),
      ...own.flatMap(([name, { text }]) => (name in stated ? [] : { text, from: file ? dirname(file) : folder })),
    ];
  });
  const reference = options?.expect?.picture;
  return [
    ...bindings.flatMap(({ text, from }) => {
      const binding = pictureIn(peekBinding(text));
      return binding?.kind === 'file' ? { pattern: binding.path, from, kind: 'bound file' } : [];
    }),
    ...(reference?.kind === 'file' ? [{ pattern: reference.path, from: folder, kind: 'reference' }] : []),
  ];
}

export const readAs = (kind: string, path: string | undefined): Read[] =>
  path === undefined ? [] : [{ path, role: `the ${kind} ${basename(path)}` }];

export function readsOf(reader: Reader): Read[] {
  const { request, report } = reader;
  const input = request.input?.kind === 'file' ? request.input : undefined;
  return [
    readAs('input', input?.path),
    readAs('project', request.project),
    ...request.passes.map(({ file }) => readAs('source', file)),
    ...sideFilesOf(reader).map(({ pattern, from, kind }) => readAs(kind, pairedPath(pattern, input, from))),
    ...(report?.passes ?? []).flatMap(({ includes = [] }) => includes.map((path) => readAs('header', path))),
    ...(report?.reads ?? []).map(({ path }) => readAs('file', path)),
  ].flat();
}

export const doorFor = (reader: Reader, others: Read[] = []): Door => new Door([...readsOf(reader), ...others]);

/** More than the results that a host keeps, with those that a user pins. */
const KEPT_READERS = 64;

/** For a front end that saves long after it ran: what the work that is open now reads, and what each result did. */
export class OpenWork {
  /** The kernels and the project. */
  documents: string[] = [];
  private picture: string | undefined;
  private latest: Reader | undefined;
  private readonly byRun = new LRUCache<number, Reader>({ max: KEPT_READERS });
  private readonly byHeld = new LRUCache<number, Reader>({ max: KEPT_READERS });

  opened(picture: PictureRef): void {
    if (picture.kind === 'file') this.picture = picture.path;
  }

  ran(reader: Reader & { report: RunReport }): void {
    this.latest = { options: this.latest?.options, ...reader };
    const run = reader.report.outputs.at(-1)?.ref.run;
    if (run !== undefined) this.byRun.set(run, reader);
  }

  held(original: PictureRef, id: number): void {
    this.byHeld.set(id, this.makerOf(original));
  }

  door(saved?: PictureRef): Door {
    const readers = [saved && this.makerOf(saved), this.latest];
    return new Door([
      ...readers.flatMap((reader) => (reader ? readsOf(reader) : [])),
      ...[this.picture, ...this.documents].flatMap((path) => readAs('open file', path)),
    ]);
  }

  /** A document is saved over its own file. */
  doorForText(path: string): Door {
    return this.documents.includes(path) ? new Door() : this.door();
  }

  private makerOf(ref: PictureRef): Reader | undefined {
    return ref.kind === 'output' ? this.byRun.get(ref.run) : ref.kind === 'held' ? this.byHeld.get(ref.id) : undefined;
  }
}
