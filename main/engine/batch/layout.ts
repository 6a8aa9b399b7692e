/** Which files a batch reads and writes for each input, and the refusal of any write that would lose data. */
import { basename, dirname, extname, join, resolve, sep } from 'node:path';
import { readDirectives } from '../../../common/bindings/directives.js';
import { pictureIn } from '../../../common/bindings/binding.js';
import { fail } from '../../../common/findings/failure.js';
import { peekBinding } from '../../../common/plan/infer.js';
import type { BatchRequest } from '../../../common/run/batch.js';
import { readSource } from '../../../common/source/read.js';
import { checkWritable } from '../../images/index.js';
import { fillPattern, isPattern, pairedPath, PATTERN_WORDS, wordsIn, type Named } from '../../images/patterns.js';
import { identityOf } from '../door/door.js';
import type { Input } from './inputs.js';

export type Destination = BatchRequest['outputs'][number];

/** The paths of `file(…)` bindings and of the reference, with the folders that they start from. */
function sideFilesOf({ run: { passes, folder = '.' }, options }: BatchRequest) {
  const files = passes.flatMap(({ source, file, bindings = {}, enabled = true }) => {
    if (!enabled) return [];
    const own = readSource({ text: source }).annotations.flatMap((line) =>
      line.name === 'arg' ? [...readDirectives([line]).arg] : [],
    );
    return [
      ...Object.values(bindings).map((text) => ({ text, from: folder })),
      ...own.flatMap(([name, { text }]) => (name in bindings ? [] : { text, from: file ? dirname(file) : folder })),
    ];
  });
  const reference = options?.expect?.picture;
  return [
    ...files.flatMap(({ text, from }) => {
      const binding = pictureIn(peekBinding(text));
      return binding?.kind === 'file' ? { pattern: binding.path, from } : [];
    }),
    ...(reference?.kind === 'file' ? [{ pattern: reference.path, from: folder }] : []),
  ];
}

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

export class Layout {
  /** One file for each input or page. */
  readonly patterns: Destination[];
  /** One CSV file for the whole batch. */
  readonly gathered: Destination[];
  private readonly folder: string;
  private readonly sideFiles: ReturnType<typeof sideFilesOf>;
  /** By identity: what a file is to the batch, and which output of which input goes there. */
  private readonly read = new Map<string, string>();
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
    this.sideFiles = sideFilesOf(request);
    for (const destination of this.gathered) this.claim(destination.path, destination);
  }

  pathOf({ path }: Destination, input: Named): string {
    return resolve(this.request.within ?? this.folder, fillPattern(path, input));
  }

  pairsOf(input: Named): string[] {
    return this.sideFiles.flatMap(({ pattern, from }) => (isPattern(pattern) ? pairedPath(pattern, input, from) : []));
  }

  /** Leaves out the paired files of other inputs and, where asked, their outputs: all may share one folder. */
  select(inputs: Input[], knowsOutputs: boolean): Input[] {
    const belonging = new Set(
      inputs.flatMap((input) => {
        const named = this.named(input);
        const outputs = knowsOutputs ? this.patterns.map((each) => this.pathOf(each, named)) : [];
        return [...this.pairsOf(named), ...outputs].filter((path) => path !== input.path);
      }),
    );
    if (knowsOutputs) for (const { path } of this.gathered) belonging.add(path);
    return inputs.filter(({ path }) => !this.spellingsOf(path).some((spelling) => belonging.has(spelling)));
  }

  /** Fails if an output would overwrite anything that is read, or another output. */
  admit(inputs: Input[]): void {
    for (const input of inputs) {
      this.protect(input.path, `the input ${input.shown}`);
      for (const { pattern, from } of this.sideFiles) {
        this.protect(pairedPath(pattern, this.named(input), from), `a file that is read with ${input.shown}`);
      }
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
    const identity = identityOf(path);
    const victim = this.read.get(identity);
    if (victim) {
      fail('usage', {
        message: `${destination.path} would overwrite ${victim}.`,
        fix: 'Write into another folder. If an earlier batch made that file, resuming (--resume on the command line) leaves it alone.',
      });
    }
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
    for (const spelling of this.spellingsOf(identityOf(path)))
      if (!this.read.has(spelling)) this.read.set(spelling, role);
  }
}
