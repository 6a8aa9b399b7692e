import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { CATALOGUE } from '../../common/findings/catalogue.ts';
import { findingsPage } from '../../scripts/findings-page.js';

test('docs/findings.md is current (npm run docs:findings writes it)', () =>
  expect(findingsPage(CATALOGUE)).toMatchFileSnapshot('../../docs/findings.md'));

test('no code is in two areas', () => {
  const codes = Object.values(CATALOGUE).flatMap(Object.keys);
  expect(codes.filter((code, index) => codes.indexOf(code) < index)).toEqual([]);
});

test('a text that names a flag says that it is the command line’s, since the window shows the same findings', () => {
  const lines = ['common', 'main/engine', 'main/host']
    .flatMap((folder) => readdirSync(folder, { recursive: true }).map((path) => join(folder, path)))
    .flatMap((path) => (path.endsWith('.ts') ? readFileSync(path, 'utf8').split('\n') : []));
  const naming = lines.filter((line) => /['`].*(\w,? | \()(--[a-z]|-[io]\b)/.test(line));
  expect(naming.length).toBeGreaterThan(0);
  expect(naming.filter((line) => !/command line|ffmpeg|^\s*(\/\/|\/?\*)/.test(line))).toEqual([]);
});
