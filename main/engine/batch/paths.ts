/** Which files a batch reads and writes for each input, and the refusal of any write that would lose data. */
import { basename, extname, join, resolve, sep } from 'node:path';
import { fail } from '../../../common/findings/failure.js';
import type { BatchRequest, Destination } from '../../../common/run/batch.js';
import type { RunReport } from '../../../common/run/report.js';
import { checkWritable } from '../../images/index.js';
import { fillPattern, isPattern, pairedPath, PATTERN_WORDS, wordsIn, type Named } from '../../images/patterns.js';
import { identityOf, type Door } from '../door/door.js';
import { doorFor, readAs, sideFilesOf } from '../door/reads.js';
import type { Input } from './inputs.js';

function checkPattern(path: string): void {
  const unknown = wordsIn(path).find((word) => !PATTERN_WORDS.includes(word));
  if (unknown !== undefined) {
    const known = [...PATTERN_WORDS, 'shard'].map((word) => `{${word}}`).join(', ');
    fail('usage', { message: `${path} has {${unknown}}, which stands for nothing.`, fix: `Use ${known}.` });
  }
  if (extname(path) || isPattern(path)) return;
  fail('usage', {
    message: `${path} is no pattern for the outputs.`,
    fix: `Write ${path.replace(/[\\/]?$/, '/')}{name}.png, or another ending.`,
  });
}

/** `a_07.tif` may be what `a_{page}.tif` comes to. */
const withPageWords = (path: string): string[] =>
  Array.from(
    path.matchAll(/\d+/g),
    ({ 0: digits, index }) => `${path.slice(0, index)}{page}${path.slice(index + digits.length)}`,
  );

export class BatchPaths {
  /** One file for each input or page. */
  readonly patterns: Destination[];
  /** One CSV file for the whole batch. */
  readonly gathered: Destination[];
  private readonly folder: string;
  private readonly sideFiles: ReturnType<typeof sideFilesOf>;
  private readonly door: Door;
  /** By the input's path. */
  private readonly slices = new Map<string, string[]>();
  /** By identity: which output of which input goes there. */
  private readonly written = new Map<string, { input?: Input; destination: Destination }>();

  constructor(private readonly request: BatchRequest) {
    this.folder = request.run.folder ?? '.';
    const { index = 1, count = 1 } = request.shard ?? {};
    const shard = String(index).padStart(String(count).length, '0');
    const outputs = request.outputs.map(({ name, path }) => ({ name, path: path.replaceAll('{shard}', shard) }));
    for (const { path } of outputs) checkPattern(path);
    const gathers = ({ path }: Destination) => !isPattern(path) && extname(path).toLowerCase() === '.csv';
    this.patterns = outputs.filter((output) => !gathers(output));
    this.gathered = outputs
      .filter(gathers)
      .map(({ name, path }) => ({ name, path: resolve(request.within ?? this.folder, path) }));
    const { input, ...run } = request.run;
    this.sideFiles = sideFilesOf({ request: run, options: request.options });
    this.door = doorFor({ request: run, options: request.options });
    for (const destination of this.gathered) this.claim(destination.path, destination);
  }

  pathOf({ path }: Destination, input: Named): string {
    return resolve(this.request.within ?? this.folder, fillPattern(path, input));
  }

  pairsOf(input: Named): string[] {
    return this.sideFiles.flatMap(({ pattern, from }) => (isPattern(pattern) ? pairedPath(pattern, input, from) : []));
  }

  /** The input first, and then the other files that the request names for it. */
  readsOf(input: Named): string[] {
    const others = this.sideFiles.map(({ pattern, from }) => pairedPath(pattern, input, from));
    return [input.path, ...(this.slices.get(input.path) ?? []), ...others];
  }

  /** Leaves out the paired files and the outputs of other inputs: all may share one folder. */
  async select(found: Input[], passesForOutput: (path: string) => Promise<boolean>): Promise<Input[]> {
    const pathsOf = (paths: (input: Named) => string[]) =>
      new Set(found.flatMap((input) => paths(this.named(input)).filter((path) => path !== input.path)));
    const pairs = pathsOf((input) => this.pairsOf(input));
    const outputs = pathsOf((input) => this.patterns.map((each) => this.pathOf(each, input)));
    const inputs: Input[] = [];
    for (const input of found) {
      const isIn = (paths: Set<string>) => this.spellingsOf(input.path).some((spelling) => paths.has(spelling));
      if (isIn(pairs) || this.gathered.some(({ path }) => path === input.path)) continue;
      if (!isIn(outputs) || !(await passesForOutput(input.path))) inputs.push(input);
    }
    return inputs;
  }

  /** Headers are known only from a run. */
  spare({ reads }: RunReport): void {
    for (const read of reads.flatMap(({ path }) => readAs('file', path))) this.door.spare(read);
  }

  reads(path: string): boolean {
    return this.door.readAt(path) !== undefined;
  }

  /** Fails if an output would overwrite anything that is read, or another output. */
  admit(inputs: Input[]): void {
    for (const input of inputs) {
      this.slices.set(input.path, input.slices ?? []);
      for (const path of [input.path, ...(input.slices ?? [])]) this.protect(path, `the input ${input.shown}`);
      for (const path of this.pairsOf(this.named(input))) this.protect(path, `a file that is read with ${input.shown}`);
    }
    for (const destination of this.gathered) this.claim(destination.path, destination);
    for (const input of inputs) {
      for (const destination of this.patterns)
        this.claim(this.pathOf(destination, this.named(input)), destination, input);
    }
  }

  claim(path: string, destination: Destination, input?: Input): void {
    checkWritable(path, 'picture');
    const { within } = this.request;
    if (within !== undefined && !path.startsWith(join(resolve(within), sep))) {
      fail('usage', {
        message: `${destination.path} lies outside the output folder.`,
        fix: 'Choose that folder instead.',
      });
    }
    this.door.admit([path], destination.path);
    const identity = identityOf(path);
    const rival = this.written.get(identity) ?? { input, destination };
    if (rival.destination !== destination) {
      fail('usage', { message: `Two outputs would both be written to ${path}.`, fix: 'Give each a name of its own.' });
    }
    if (input && rival.input && rival.input.path !== input.path) {
      const differing = basename(rival.input.path) === basename(input.path) ? '{folder}' : '{ext}';
      fail('usage', {
        message: `${rival.input.shown} and ${input.shown} would both be written to ${path}.`,
        fix: `Put ${destination.path.includes('{name}') ? differing : '{name}'} in the output's name.`,
      });
    }
    this.written.set(identity, rival);
  }

  /** `{page}` stays in its paths while the number of pages is unknown. */
  named({ path }: Input): Named {
    const { page = 0 } = this.request;
    return { path, page: page === 'all' ? undefined : page };
  }

  private spellingsOf(path: string): string[] {
    return this.request.page === 'all' ? [path, ...withPageWords(path)] : [path];
  }

  private protect(path: string, role: string): void {
    for (const spelling of this.spellingsOf(path)) this.door.spare({ path: spelling, role });
  }
}
