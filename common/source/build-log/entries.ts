/** Reads the build logs of PoCL, NVIDIA, Intel, AMD, Apple and Oclgrind into one shape. */
import { decodeSource, encodeSource } from '../encoding.js';
import type { Place } from '../facts.js';
import type { Source } from '../read.js';

export interface Entry {
  isError: boolean;
  text: string;
  place: Place | undefined;
  /** Where the offending text is written, if that is in a macro's definition. */
  definition?: Place | undefined;
}

const LOCATION = String.raw`(?<file>.*?):(?<line>\d+):(?<column>\d+)`;
const LEVEL = String.raw`(?<level>(?:fatal |catastrophic )?error|fatal|warning|note)`;
const FORMATS = [
  String.raw`^${LEVEL}: ${LOCATION}(?: <Spelling=(?<spelling>.*?)>)?: (?<text>.*)`,
  String.raw`^${LOCATION}: ${LEVEL}: (?<text>.*)`,
  String.raw`^"(?<file>.*?)", line (?<line>\d+): ${LEVEL}[^:]*: (?<text>.*)`,
  String.raw`^(?:ptxas .*?|[\w.-]+: |\(\d+\): )?${LEVEL} *: (?<text>.*)`,
  String.raw`^(?<text>Cannot find symbol .*)`,
].map((format) => new RegExp(format, 'i'));
const SPELLING = new RegExp(`^${LOCATION}$`);
const NOT_THE_USERS = /\.h$|^<(?:command line|built-in|scratch space)>$/;
const CHATTER =
  /^too many errors|^Ptx assembly aborted|is a kernel, so overriding noinline|^(?:front end|frontend) compiler failed/i;

/** clang counts columns in bytes. */
function columnOf(text: string, line: number, bytes: number): number {
  const encoded = encodeSource(text.split('\n', line)[line - 1] ?? '');
  return decodeSource(encoded.subarray(0, bytes - 1)).length + 1;
}

/**
 * NVIDIA and Oclgrind ignore `#line`. They use a name of their own, and count the lines that they were given.
 * `physical` counts from the start of the driver's text.
 */
function presumed(physical: number, { driverText }: Source): [string, string] {
  const above = driverText.split('\n', Math.max(0, physical - 1));
  const at = above.findLastIndex((text) => text.startsWith('#line '));
  const [, first = '1', label = '<command line>'] = /^#line (\d+) "(.*)"/.exec(above[at] ?? '') ?? [];
  return [label, String(Number(first) + above.length - at - 1)];
}

function locate(
  groups: Record<string, string | undefined> | undefined,
  source: Source,
  linesAbove: number,
): Place | undefined {
  const { files } = source.syntax;
  const { file: said, line: counted, column = '1' } = groups ?? {};
  if (said === undefined) return undefined;
  const isPhysical = !files.some(({ label }) => label === said) && !NOT_THE_USERS.test(said);
  const [name, line] = isPhysical ? presumed(Number(counted) - linesAbove, source) : [said, counted];
  const found = files.find(({ label }) => label === name);
  if (!found) return undefined;
  const place = { line: Number(line), column: columnOf(found.text, Number(line), Number(column)) };
  return found.file === undefined ? place : { file: found.file, ...place };
}

/** Drops what the compiler adds to names and types, and PoCL's prefix for built-in functions. */
function plain(text: string): string {
  return text
    .replace(/'(\w+) __attribute__\(\(ext_vector_type\((\d+)\)\)\)'/g, "'$1$2'")
    .replace(/ \(vector of \d+ '[^']*' values\)| \[-W[^\]]*\]$|__private ?|\b_cl_/g, '')
    .replace(/\b__(global|local|constant|read_only|write_only)\b/g, '$1')
    .trim();
}

export function readLog(log: string, source: Source, linesAbove: number): Entry[] {
  const entries: Entry[] = [];
  for (const line of log.split(/[\r\n\0]+/)) {
    const groups = FORMATS.map((format) => format.exec(line.slice(0, 2000))?.groups).find(Boolean);
    if (!groups?.text || CHATTER.test(groups.text)) continue;
    const level = groups.level?.toLowerCase() ?? 'error';
    const place = locate(groups, source, linesAbove);
    const last = entries.at(-1);
    if (level !== 'note') {
      const definition = locate(SPELLING.exec(groups.spelling ?? '')?.groups, source, linesAbove);
      entries.push({ isError: level !== 'warning', text: plain(groups.text), place, definition });
    } else if (last && groups.text.startsWith('expanded from')) last.definition = place ?? last.definition;
  }
  return entries;
}
