import type { Command } from 'commander';
import { searchLibrary } from '../../common/library.js';
import { listLibrary } from '../engine/library.js';
import type { Answer, Respond } from './answer.js';
import { columns } from './text-table.js';

function list(query: string): Answer {
  const found = searchLibrary(listLibrary(), query);
  const rows = found.map(({ name, group, about }, i) => [group === found[i - 1]?.group ? '' : group, name, about]);
  const text = found.length
    ? `${columns(rows)}\nkernelscope args NAME -i PICTURE shows an entry's settings.\n`
    : `No entry of the library matches "${query}".\n`;
  const entries = found.map(({ name, title, group, about, file }) => ({ name, title, group, about, file }));
  return { findings: [], text, details: { entries } };
}

export function addList(program: Command, respond: Respond): void {
  program
    .command('list')
    .description('list the kernel library, whose names serve as targets')
    .argument('[words...]', 'only the entries that mention all of these')
    .action((words: string[]) => respond(() => Promise.resolve(list(words.join(' ')))));
}
