/** Makes one table of those that the shards of a batch have gathered. */
import { readFile } from 'node:fs/promises';
import { basename, dirname, resolve } from 'node:path';
import { parse } from 'csv-parse/sync';
import { stringify } from 'csv-stringify/sync';
import { fail } from '../../../common/findings/failure.js';
import { warning, type Finding } from '../../../common/findings/finding.js';
import { systemCause } from '../../images/refusal.js';
import { Door } from '../door/door.js';
import { readAs } from '../door/reads.js';
import { writeText } from '../text-files.js';
import { few } from './in-the-way.js';
import { listInputs, sortKey } from './inputs.js';

interface Shard {
  path: string;
  columns: string[];
  rows: string[][];
}

/** The rows of one input. */
interface Group {
  shard: Shard;
  rows: string[][];
}

export interface Joined {
  rows: number;
  files: number;
  findings: Finding[];
}

async function readShard(path: string): Promise<Shard> {
  const refuse = (cause: string) =>
    fail('file-unreadable', { message: `Cannot read ${path}: ${cause}.`, fix: 'Name the tables that a batch wrote.' });
  const bytes = await readFile(path).catch((thrown: unknown) => refuse(systemCause(thrown)));
  let lines: string[][] = [];
  try {
    lines = parse(bytes, { bom: true, skip_empty_lines: true, record_delimiter: ['\r\n', '\n', '\r'] });
  } catch (thrown) {
    refuse((thrown as Error).message);
  }
  const [columns = [], ...rows] = lines;
  if (!columns.includes('file')) refuse('it has no column named file');
  const twice = columns.find((name, index) => columns.indexOf(name) < index);
  if (twice !== undefined) refuse(`it has two columns named ${twice}`);
  return { path, columns, rows };
}

function groupsOf(shards: Shard[]): Map<string, Group> {
  const groups = new Map<string, Group>();
  for (const shard of shards) {
    const place = shard.columns.indexOf('file');
    for (const row of shard.rows) {
      // The apostrophe keeps a spreadsheet from taking the name for a formula.
      const file = row[place]!.replace(/^'(?=[-=+@])/, '');
      const group = groups.get(file) ?? { shard, rows: [] };
      if (group.shard !== shard) {
        fail('usage', {
          message: `Both ${group.shard.path} and ${shard.path} have rows of ${file}, which would count twice.`,
          fix: 'Name the tables of one batch alone.',
        });
      }
      group.rows.push(row);
      groups.set(file, group);
    }
  }
  return groups;
}

const orderKey = (file: string): string => `${sortKey(dirname(file))}\0${sortKey(basename(file))}`;

/** Without `inputs`, which are as the batch was given them, the files come in the order of a folder's. */
export async function joinTables(tables: string[], output: string, inputs: string[] = []): Promise<Joined> {
  const door = new Door(tables.flatMap((path) => readAs('table', path)));
  door.admit([output]);
  const shards = await Promise.all(tables.map(readShard));
  const groups = groupsOf(shards);
  const listed = await listInputs({ inputs, run: {} });
  const ranks = new Map(listed.map(({ path }, rank) => [path, rank]));
  const ordered = [...groups]
    .map(([file, group]) => ({ ...group, rank: ranks.get(resolve(file)) ?? -1, key: orderKey(file) }))
    .sort((a, b) => a.rank - b.rank || (a.key < b.key ? -1 : 1));
  const columns = [...new Set([...ordered.map(({ shard }) => shard), ...shards].flatMap((each) => each.columns))];
  const texts = ordered.map(({ shard, rows }) => {
    const places = columns.map((name) => shard.columns.indexOf(name));
    return Buffer.from(stringify(rows.map((row) => places.map((place) => row[place] ?? ''))));
  });
  await door.write(output, (path) => writeText(path, Buffer.concat([Buffer.from(stringify([columns])), ...texts])));

  const present = new Set([...groups.keys()].map((file) => resolve(file)));
  const lacking = listed.filter(({ path }) => !present.has(path)).map(({ shown }) => shown);
  const gap = warning('rows-lacking', {
    message: `No table has rows of ${few(lacking)}.`,
    fix: 'Unless nothing was found in them, resume their shards and join again.',
  });
  const rows = ordered.reduce((sum, each) => sum + each.rows.length, 0);
  return { rows, files: ordered.length, findings: lacking.length ? [gap] : [] };
}
