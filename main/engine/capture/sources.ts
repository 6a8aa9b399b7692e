/** Gives each distinct source a folder, with its headers beside it, so that it builds wherever the capture is moved. */
import { readFileSync } from 'node:fs';
import { basename, join, parse } from 'node:path';
import { freeName } from '../../../common/file-names.js';
import { decodeSource } from '../../../common/source/encoding.js';
import type { LoggedCall, LoggedHeader } from './log.js';

const MAIN_FILE = 'program.cl';
const INCLUDE = /^([ \t]*#[ \t]*include[ \t]*)["<]([^">\n]*)[">]/gm;

/** In a project such a comment would change the launch. */
const DIRECTIVE = /(?<=^|[\s;{})])(\/\/+[ \t]*)@(?=\w)/gm;

/** A text as the recorder stored it, with what it includes. */
interface Unit {
  text: string;
  headers: LoggedHeader[];
}

function storedName(path: string, taken: string[]): string {
  const { name, ext } = parse(basename(path).replace(/^\W|[^\w.+-]/g, '_'));
  return freeName(name, ext, (wanted) => taken.some((each) => each.toLowerCase() === wanted.toLowerCase()));
}

export class Sources {
  readonly texts: Record<string, string> = {};
  private readonly paths = new Map<string, string>();
  private readonly units = new Map<number, Unit[]>();

  constructor(private readonly recording: string) {}

  /** What a call that makes or builds a program adds to its stored form. */
  follow({ name, made = 0, program = 0, objects = [], text, headers = [] }: LoggedCall) {
    if (text) this.units.set(made, [{ text, headers: [] }]);
    if (name === 'clLinkProgram') {
      const linked = objects.map((each) => this.units.get(each));
      if (!linked.length || linked.includes(undefined)) return {};
      const units = linked.flatMap((each) => each!);
      this.units.set(made, units);
      return { source: this.pathOf(units) };
    }
    const [unit] = name === 'clBuildProgram' || name === 'clCompileProgram' ? (this.units.get(program) ?? []) : [];
    if (!unit) return {};
    this.units.set(program, [{ ...unit, headers }]);
    return { source: this.pathOf([{ ...unit, headers }]) };
  }

  /** Programs that are linked become one source. */
  private pathOf(units: Unit[]): string {
    const key = JSON.stringify(units);
    if (this.paths.has(key)) return this.paths.get(key)!;
    const folder = `sources/${this.paths.size + 1}`;
    const names = new Map<string, string>();
    for (const { path } of units.flatMap(({ headers }) => headers))
      if (!names.has(path)) names.set(path, storedName(path, [MAIN_FILE, ...names.values()]));
    const stored = (text: string, own: string, headers: LoggedHeader[]) =>
      decodeSource(readFileSync(join(this.recording, text)))
        .replace(DIRECTIVE, '$1(@)')
        .replace(INCLUDE, (line, start: string, name: string) => {
          const found = headers.find((each) => each.from === own && each.name === name);
          return found ? `${start}"${names.get(found.path)}"` : line;
        });
    for (const { headers } of units)
      for (const { path, text } of headers)
        if (text) this.texts[`${folder}/${names.get(path)}`] = stored(text, path, headers);
    const path = `${folder}/${MAIN_FILE}`;
    this.texts[path] = units.map(({ text, headers }) => stored(text, '', headers)).join('\n');
    this.paths.set(key, path);
    return path;
  }
}
