// A project that reads a file in every way that there is, and links to each under any ending.
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { writeImage } from '../../dist/index.js';
import { picture } from './engine.js';

export const READ = {
  input: 'in.npy',
  bound: 'other.npy',
  source: 'add.cl',
  header: 'bias.h',
  project: 'add.kernelscope.json',
  reference: 'reference.npy',
  baseline: 'baseline.json',
};

const SOURCE = `#include "bias.h"
// @param UNUSED = 1 [1, 2]
kernel void add(global const uchar *src, global const uchar *other, global uchar *dst) {
  dst[get_global_id(0)] = src[get_global_id(0)] + other[get_global_id(0)] + BIAS;
}`;

export const flat = (value, size = 64) => picture(size, size, { valueAt: () => value });

export async function projectIn(folder) {
  const at = (name) => join(folder, READ[name] ?? name);
  for (const [role, value] of Object.entries({ input: 10, bound: 20, reference: 31 }))
    await writeImage(at(role), flat(value));
  const steps = [{ name: 'add', file: READ.source, bindings: { other: `file("${READ.bound}")` } }];
  writeFileSync(at('project'), JSON.stringify({ version: 1, input: { file: READ.input }, steps }));
  writeFileSync(at('source'), SOURCE);
  writeFileSync(at('header'), '#define BIAS 1\n');
  let links = 0;
  return {
    at,
    contents: (role) => readFileSync(at(role), 'latin1'),
    /** The link lies in a folder of its own. */
    linkTo(role, name) {
      mkdirSync(at(`link${++links}`));
      symlinkSync(at(role), at(`link${links}/${name}`));
      return at(`link${links}/${name}`);
    },
  };
}
