import { execFileSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { EXAMPLES } from '../../common/examples.ts';
import { targetRequest } from '../../main/engine/target.ts';
import { picture, startEngine } from './engine.js';

const { run } = startEngine();

async function runExample(name, input) {
  const request = await targetRequest(`examples/projects/${name}.kernelscope.json`);
  const report = await run(request.passes, { input: input ?? request.input });
  expect(report.codes).toEqual([]);
  return report;
}

const COINS_BY_SCIKIT_IMAGE = `
import json
from scipy import ndimage
from skimage import data, measure
coins = data.coins()
mask = ndimage.binary_fill_holes(ndimage.white_tophat(coins, 71, mode='nearest') > 60)
labels = measure.label(ndimage.grey_opening(mask.astype('u1'), 5, mode='nearest'))
print(json.dumps([[int(each.area), each.mean_intensity] for each in measure.regionprops(labels, coins)]))`;

test('the window offers every example project', () => {
  const projects = readdirSync('examples/projects').filter((file) => file.endsWith('.json'));
  expect(EXAMPLES.map(({ name }) => `${name}.kernelscope.json`).sort()).toEqual(projects.sort());
});

test('coins finds 24, with the areas and intensities that scikit-image measures', async () => {
  const { rows, columns } = await (await runExample('coins')).read();
  const column = (wanted) => Array.from(columns.find(({ name }) => name === wanted).data);
  const reference = JSON.parse(execFileSync('/usr/bin/python3', ['-c', COINS_BY_SCIKIT_IMAGE]));
  expect(rows).toBe(24);
  expect(column('area')).toEqual(reference.map(([area]) => area));
  expect(column('mean_intensity')).toEqual(reference.map(([, mean]) => expect.closeTo(mean, 3)));
});

const STAIN_BY_SCIPY = `
import json, sys, numpy, tifffile
from scipy import ndimage
stain = tifffile.imread('examples/projects/IXMtest_A02_s9.tif')[1]
labels = numpy.array(json.load(sys.stdin)).reshape(stain.shape)
print(json.dumps(list(ndimage.mean(stain, labels, range(1, labels.max() + 1)))))`;

test('nuclei has a row for each label, with the second stain’s mean', async () => {
  const report = await runExample('nuclei');
  const input = JSON.stringify(await report.values('nuclei.label.labels'));
  const means = JSON.parse(execFileSync('/usr/bin/python3', ['-c', STAIN_BY_SCIPY], { input }));
  const { columns } = await report.read();
  expect(means.length).toBe(24);
  expect([...columns.find(({ name }) => name === 'mean_intensity').data]).toEqual(
    means.map((mean) => expect.closeTo(mean, 6)),
  );
});

test('camera-edges draws one line where dark meets bright, and dims the rest', async () => {
  const report = await runExample('camera-edges', picture(40, 9, { channels: 3, valueAt: (x) => (x < 20 ? 10 : 200) }));
  const greens = (await report.values()).filter((_, i) => i % 4 === 1).slice(4 * 40, 5 * 40);
  expect(greens).toEqual(greens.map((_, x) => (x === 19 ? 255 : x < 20 ? 4 : 80)));
});

test.each([
  [37, 23],
  [1, 1],
])('the tuned convolution gives what the naive one does, at %i × %i', async (width, height) => {
  const input = picture(width, height, { valueAt: (x, y) => (x * x * 7 + y * 31 + 9) % 256 });
  const report = await runExample('convolution', input);
  const naive = await report.values('naive.dst');
  const at = (x, y) => input.data[Math.min(Math.max(y, 0), height - 1) * width + Math.min(Math.max(x, 0), width - 1)];
  const corner = Array.from({ length: 25 }, (_, i) => at((i % 5) - 2, Math.floor(i / 5) - 2)).reduce((a, b) => a + b);
  expect(naive[0]).toBe(Math.round(corner / 25));
  expect(await report.values('tuned.dst')).toEqual(naive);
});
