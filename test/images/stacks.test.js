// Reading every page of a file must cost no more for each page in a long file than in a short one.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { decode } from '../../main/images/decode.ts';
import { Input } from '../../main/images/input.ts';
import { scratchPaths } from './scratch.js';

const at = scratchPaths();
const LENGTHS = [20, 80];

execFileSync(process.env.PYTHON ?? '/usr/bin/python3', [`${import.meta.dirname}/stacks.py`, at(''), ...LENGTHS]);

/** Counts what is read from it. Like a file, it is opened anew for each page. */
function countingInput(bytes, version, cost) {
  function copy(target, offset) {
    target.set(bytes.subarray(offset, offset + target.length));
    cost.reads++;
    cost.bytes += target.length;
  }
  return new Input(bytes.length, copy, version);
}

/** Each page is 16 × 16, with its number in its last pixel. */
async function costOfEach(name, pages, wanted = [...Array(pages).keys()]) {
  const bytes = readFileSync(at(`${pages}-${name}`));
  const cost = { reads: 0, bytes: 0 };
  for (const page of wanted) {
    const read = await decode(countingInput(bytes, `${pages}-${name}`, cost), { page });
    expect([read.width, read.height, read.pages, read.data.at(-read.channels)]).toEqual([16, 16, pages, page]);
  }
  return { reads: cost.reads / pages, bytes: cost.bytes / pages };
}

test.each(['plain.tif', 'ome.tif', 'jpeg.tif', 'big-endian-jpeg.tif', 'parts.exr', 'runs.dcm', 'a.gif', 'a.webp'])(
  '%s',
  async (name) => {
    const short = await costOfEach(name, LENGTHS[0]);
    const long = await costOfEach(name, LENGTHS[1]);
    expect(long.reads).toBeLessThan(1.2 * short.reads);
    expect(long.bytes).toBeLessThan(1.5 * short.bytes);
    await costOfEach(name, LENGTHS[1], [7, 7, 8, 50, 49, 3, 79, 0]);
  },
);
