import { cpSync, mkdtempSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { afterAll, describe, expect, test } from 'vitest';
import { requestOfPass } from '../../common/pipeline/passes.ts';
import { overrideSteps } from '../../common/project/overrides.ts';
import { movePaths } from '../../common/project/paths.ts';
import { PROJECT_VERSION, projectJsonSchema } from '../../common/project/schema.ts';
import { settleStep } from '../../common/project/settle.ts';
import { freeStepName, isStepName, renameStepIn } from '../../common/project/step-names.ts';
import { parseProject, printProject } from '../../common/project/text.ts';
import { sessionSchema } from '../../common/session.ts';
import { readSource } from '../../common/source/read.ts';
import { run } from '../../dist/index.js';
import { readProject, writeProject } from '../../main/engine/project-file.ts';

const folder = mkdtempSync(join(tmpdir(), 'kernelscope-test-'));
afterAll(() => rmSync(folder, { recursive: true }));

const savedAs = (version) => join(import.meta.dirname, `version-${version}/saved.kernelscope.json`);
const TEXT = readFileSync(savedAs(PROJECT_VERSION), 'utf8');

test('the published schema is that of the code (vitest -u writes it)', async () => {
  await expect(`${JSON.stringify(projectJsonSchema(), null, 2)}\n`).toMatchFileSnapshot(
    '../../docs/project.schema.json',
  );
});

// These folders are never edited: a new version of the format adds one.
test.each(Array.from({ length: PROJECT_VERSION }, (_, index) => index + 1))(
  'a project saved in version %i still runs, wherever its folder is moved',
  async (version) => {
    const moved = join(folder, `my projects é ${version}`);
    cpSync(join(savedAs(version), '..'), moved, { recursive: true });
    const result = await run(join(moved, 'saved.kernelscope.json'));
    expect(result.findings).toEqual([]);
    expect([...result.picture().data]).toEqual([97, 98, 99, 100].map((value, bias) => 2 * value + bias + 10 + 5 + 3));
  },
);

test('a project of version 1, in a file or in unsaved work, names the page that it meant', () => {
  const steps = [{ name: 'a', library: 'median' }];
  const old = { version: 1, input: { file: 'stack.tif' }, steps };
  const migrated = { version: 2, input: { file: 'stack.tif', page: 0 }, firstPage: true, steps };
  expect(parseProject(JSON.stringify(old), 'a.json')).toEqual(migrated);
  const recovery = { documents: [], active: 0, sources: [], work: old, project: { saved: old } };
  const session = sessionSchema.parse({ recent: [], reopen: [], recovery });
  expect(session.recovery).toEqual({ ...recovery, work: migrated, project: { saved: migrated } });
});

describe('saving', () => {
  test('changes no byte of a project that was only opened', () => {
    expect(printProject(parseProject(TEXT, 'a.json'))).toBe(TEXT);
  });

  test('in another folder keeps every path relative, and on the same file', async () => {
    const project = await readProject(savedAs(1));
    const copy = join(folder, 'deeper/copy.json');
    await writeProject(copy, project);
    expect(await readProject(copy)).toEqual(project);
    expect(readFileSync(copy, 'utf8')).not.toMatch(/"\//);
  });

  test.each(['file("a.png", grey)', 'copy(file("a.png"))', 'previous(dst, file("a.png"))'])(
    'moves the path in %s',
    (src) => {
      const moved = movePaths({ steps: [{ bindings: { src } }] }, (path) => `../${path}`);
      expect(moved.steps[0].bindings.src).toBe(src.replace('a.png', '../a.png'));
    },
  );

  test('keeps any binding and definition as typed', () => {
    const texts = fc.dictionary(
      fc.constantFrom('a', 'rows.b', 'bindings', 'tuned', 'é'),
      fc.string({ unit: 'grapheme' }),
      { minKeys: 1, noNullPrototype: true },
    );
    const property = fc.property(texts, texts, (bindings, defines) => {
      const project = { version: PROJECT_VERSION, steps: [{ name: 'a', file: 'a.cl', bindings, defines }] };
      expect(parseProject(printProject(project), 'a.json')).toEqual(project);
    });
    fc.assert(property, { seed: 1 });
  });
});

test.each([
  ['a byte-order mark and CRLF', (text) => `\ufeff${text.replaceAll('\n', '\r\n')}`],
  ['numbers without quotes', (text) => text.replace('"gain": "2"', '"gain": 2')],
  ['Windows paths', (text) => text.replace('"lift.cl"', '"headers\\\\..\\\\lift.cl"')],
])('a file with %s reads the same', async (_, change) => {
  const path = join(folder, 'typed.json');
  writeFileSync(path, TEXT);
  const clean = await readProject(path);
  writeFileSync(`${path}.new`, change(TEXT));
  renameSync(`${path}.new`, path);
  expect(await readProject(path)).toEqual(clean);
});

describe('refusals', () => {
  test.each([
    ['"version": 2', '"version": 1', 'line 2, version must be 2'],
    ['"slice": 0', '"slice": 0, "page": 0', 'input has a "page", which is one plane'],
    ['"version": 2', '"version": 7, "more": 1', 'line 2, its format version is 7'],
    ['"cpu",', '"cpu"', 'line 17, a comma is missing'],
    ['"enabled"', '"enable"', 'line 22, steps[0] has no field "enable"'],
    ['"name": "count"', '"name": "lift"', 'steps[2].name is that of an earlier step'],
    ['"name": "mask"', '"name": "my mask"', 'line 20, steps[0].name must be letters'],
    ['"exact"', '"up"', 'steps[1].launch.round is wrong'],
    ['"gain": "2"', '"gain": "2", "gain": "3"', '"gain" is given twice'],
    ['"version": 2,', '', 'version is missing'],
    ['"device"', '// fast\n"device"', 'line 16, JSON has no comments'],
  ])('%s as %s names the place and the cause, and the file is not replaced', async (from, to, told) => {
    const path = join(folder, 'refused.json');
    writeFileSync(path, TEXT.replace(from, to));
    await expect(readProject(path)).rejects.toThrow(told);
    await expect(writeProject(path, parseProject(TEXT, path))).rejects.toThrow('was not saved');
    expect(readFileSync(path, 'utf8')).toBe(TEXT.replace(from, to));
  });

  test('a file that is cut short or garbled either opens or is refused at a line', () => {
    const place = fc.nat(TEXT.length);
    const property = fc.property(place, place, fc.string({ maxLength: 3 }), (from, to, junk) => {
      try {
        parseProject(TEXT.slice(0, from) + junk + TEXT.slice(to), 'a.json');
      } catch ({ findings }) {
        expect(findings[0]).toMatchObject({ code: expect.stringMatching(/^project-/), line: expect.any(Number) });
      }
    });
    fc.assert(property, { seed: 1, numRuns: 300 });
  });
});

describe('steps', () => {
  test('any file name gives a valid name that is free', () => {
    const property = fc.property(fc.oneof(fc.string({ unit: 'grapheme' }), fc.constant('input.cl')), (wanted) => {
      const first = freeStepName(wanted, []);
      const second = freeStepName(wanted, [first]);
      return isStepName(first) && isStepName(second) && first !== second;
    });
    fc.assert(property, { seed: 1 });
  });

  test('renaming changes references to it, and nothing that only looks like one', () => {
    const text = 'blur.sum[0] / blur2.sum[0] + other.blur.sum[0] * blur + width(file("blur.png")) - blur.sum[1]';
    expect(renameStepIn(text, 'blur', 'soft')).toBe(text.replace(/(?<=^| )blur(?=\.)/g, 'soft'));
  });

  test('a size that the caller states wins over that of a single pass, which keeps its others', () => {
    const saved = { source: '', launches: { rows: { local: '8, 8', global: '64, 64' } } };
    const [step] = overrideSteps([saved], { launch: { local: '4, 4', global: undefined } });
    const { launch } = requestOfPass(step, { name: 'rows', kernel: 'k', line: 1 }, readSource({ text: '' }));
    expect(launch).toEqual({ local: '4, 4', global: '64, 64' });
  });

  test('settling keeps the bindings of a pass that was skipped', () => {
    const row = (name, origin) => ({ name, role: 'parameter', origin, binding: '1' });
    const passes = [
      { inner: 'a', kernels: [], arguments: [row('k', 'guessed'), row('kept', 'stated')] },
      { inner: 'b', kernels: [], arguments: [] },
    ];
    const bindings = { 'a.gone': '2', 'a.kept': '3', 'b.unknown': '4', 'c.gone': '5' };
    expect(settleStep({ bindings }, passes).bindings).toEqual({ 'a.k': '1', 'a.kept': '3', 'b.unknown': '4' });
  });
});
