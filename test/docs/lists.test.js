// What is added in one place and would silently be missing from another.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { FILE_FORMATS } from '../../common/file-formats.ts';
import { HOST_CODE_TARGETS } from '../../common/recording.ts';
import { listLibrary } from '../../main/engine/library.ts';

const formats = Object.values(FILE_FORMATS);
const features = readdirSync('renderer').filter((name) => name !== 'ui' && existsSync(`renderer/${name}/feature.ts`));

test.each([
  ['docs/files.md', 'format that is read', formats.flatMap(({ name, writeOnly }) => (writeOnly ? [] : name))],
  ['docs/files.md', 'written ending', formats.flatMap(({ writes, endings }) => (writes ? `| \`.${endings[0]}\`` : []))],
  ['docs/kernels.md', 'library entry', listLibrary().map(({ name }) => `\`${name}\``)],
  ['docs/export.md', 'export target', Object.keys(HOST_CODE_TARGETS).map((to) => `\`KERNEL-${to}\``)],
  ['renderer/shell/features.ts', 'feature', features.map((name) => `import '../${name}/feature.js';`)],
])('%s names each %s', (path, _, texts) => {
  const page = readFileSync(path, 'utf8');
  expect(texts).not.toEqual([]);
  expect(
    texts.filter((text) => !page.includes(text)),
    `add these to ${path}`,
  ).toEqual([]);
});
