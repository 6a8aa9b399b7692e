/** The kernel library: every .cl file in kernels/, described by its `@title` line and the like. */
import { readdirSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { basename, join } from 'node:path';
import { SAMPLE_NAMES, type LibraryEntry } from '../../common/library.js';
import { readSource } from '../../common/source/read.js';

const folder = join(createRequire(import.meta.url).resolve('kernelscope/package.json'), '../kernels');

const names = (): string[] =>
  readdirSync(folder).flatMap((file) => (file.endsWith('.cl') ? basename(file, '.cl') : []));

function readEntry(name: string): LibraryEntry {
  const file = join(folder, `${name}.cl`);
  const source = readFileSync(file, 'utf8');
  const { annotations } = readSource({ text: source });
  const said = (word: string) => annotations.find((each) => each.name === word)?.text;
  const [title = name, group = 'Other', about = ''] = ['title', 'group', 'about'].map(said);
  const sample = SAMPLE_NAMES.find((each) => each === said('sample')) ?? 'photograph';
  return { name, title, group, about, sample, measures: said('measures'), file, source };
}

/** By group, then by title. */
export function listLibrary(): LibraryEntry[] {
  return names()
    .map(readEntry)
    .sort((a, b) => a.group.localeCompare(b.group) || a.title.localeCompare(b.title));
}

const entries = new Map<string, LibraryEntry>();

export function libraryEntry(name: string): LibraryEntry | undefined {
  if (!entries.has(name) && names().includes(name)) entries.set(name, readEntry(name));
  return entries.get(name);
}
