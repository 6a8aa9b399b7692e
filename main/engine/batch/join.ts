/** Makes one table of those that the shards of a batch have gathered. */
import { readFile } from 'node:fs/promises';
import { basename, dirname, resolve } from 'node:path';
import { parse } from 'csv-parse/sync';
import { stringify } from 'csv-stringify/sync';
import { fail } from '../../../common/findings/failure.js';
import { warning } from '../../../common/findings/finding.js';
import { keptIn } from '../../../common/maps.js';
import { systemCause } from '../../images/refusal.js';
import { Door } from '../door/door.js';
import { readAs } from '../door/reads.js';
import { writeText } from '../text-files.js';
import { few } from './in-the-way.js';
import { listInputs, sortKey } from './inputs.js';

type Shard = Awaited<ReturnType<typeof readShard>>;

/** The rows of one input. */
interface Group {
  shard: Shard;
  rows: string[][];
}

const isNumber = (cell: string): boolean => /^-?(\d+(\.\d*)?(e[-+]?\d+)?|Infinity|NaN)$/i.test(cell);

function refuse(path: string, cause: string): never {
  const fix = 'Name the tables as the batch wrote them. On the command line, --resume --overwrite writes them again.';
  fail('file-unreadable', { message: `Cannot read ${path}: ${cause}.`, fix });
}

async function readShard(path: string) {
  const bytes = await readFile(path).catch((thrown: unknown) => refuse(path, systemCause(thrown)));
  // Where a spreadsheet saves so, 1.200 may be a thousand and more.
  if (/^.?"?file"?[;\t]/i.test(bytes.toString('utf8', 0, 16)))
    refuse(path, 'its columns are separated by semicolons or tabs, and not by commas');
  let lines: string[][] = [];
  try {
    lines = parse(bytes, {
      bom: true,
      skip_empty_lines: true,
      skip_records_with_empty_values: true,
      relax_column_count_less: true,
      record_delimiter: ['\r\n', '\n', '\r'],
    });
  } catch (thrown) {
    refuse(path, (thrown as Error).message);
  }
  const [names = [], ...records] = lines;
  const short = records.find(({ length }) => length < names.length);
  if (short) refuse(path, `the row of ${short[0]} ends after column ${short.length} of ${names.length}`);
  const places = [...names.keys()].filter((place) => lines.some((line) => line[place]!.trim()));
  const columns = places.map((place) => names[place]!.trim());
  if (!columns.includes('file')) refuse(path, 'its first line has no column named file');
  const twice = columns.find((name, index) => columns.indexOf(name) < index);
  if (twice !== undefined) refuse(path, `it has two columns named ${twice}`);
  const rows = records.map((row) =>
    places.map((place, i) => (columns[i] === 'file' ? row[place]! : row[place]!.trim())),
  );
  return { path, columns, rows };
}

/** A number that a spreadsheet has formatted, as 1,200 or (3.5), would stand as text among the others. */
function checkNumbers(shards: Shard[]): void {
  const numeric = new Set(
    shards.flatMap(({ columns, rows }) =>
      columns.filter((name, i) => name !== 'file' && rows.some((row) => isNumber(row[i]!))),
    ),
  );
  for (const { path, columns, rows } of shards) {
    for (const [i, name] of columns.entries()) {
      const odd = numeric.has(name) && rows.find((row) => row[i] && !isNumber(row[i]));
      if (odd)
        refuse(path, `in row ${rows.indexOf(odd) + 2}, ${name} is "${odd[i]}", where other rows have plain numbers`);
    }
  }
}

function groupsOf(shards: Shard[]): Map<string, Group> {
  const groups = new Map<string, Group>();
  for (const shard of shards) {
    const place = shard.columns.indexOf('file');
    for (const row of shard.rows) {
      // The apostrophe keeps a spreadsheet from taking the name for a formula.
      const file = row[place]!.replace(/^'(?=[-=+@])/, '');
      const group = keptIn(groups, file, () => ({ shard, rows: [] }));
      if (group.shard !== shard) {
        fail('usage', {
          message: `Both ${group.shard.path} and ${shard.path} have rows of ${file}, which would count twice.`,
          fix: 'Name the tables of one batch alone.',
        });
      }
      group.rows.push(row);
    }
  }
  return groups;
}

const orderKey = (file: string): string => `${sortKey(dirname(file))}\0${sortKey(basename(file))}`;

/** Without `inputs`, which are as the batch was given them, the files come in the order of a folder's. */
export async function joinTables(tables: string[], output: string, inputs: string[] = []) {
  const door = new Door(tables.flatMap((path) => readAs('table', path)));
  door.admit([output]);
  const shards = await Promise.all(tables.map(readShard));
  checkNumbers(shards);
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
