// What the window shows and measures of a file, as the file states it and as it now is.
import { utimesSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { writeImage } from '../../dist/index.js';
import { rescaledDicom } from '../images/samples.js';
import { picture } from '../view/host.js';
import { flatPicture, SIZE } from './samples.js';
import { bytewise, grey, kernel, Screen } from './screen.js';
import { eventually, shareApp } from './shared-app.js';

let app, page, screen;
shareApp((launched) => (screen = new Screen(({ page } = app = launched))));

const figures = (side) => eventually(() => page.locator(`tbody[data-side=${side}] td`).allInnerTexts());

async function openDicom(name, photometric) {
  const file = rescaledDicom([24, 1024], 2, -1024);
  file.write(photometric, file.indexOf('MONOCHROME2'));
  writeFileSync(app.path(name), file);
  await app.drop(app.path(name));
  await screen.caption('before').getByText(name).waitFor();
  await screen.show({ width: 2, height: 1 }, 16);
}

test('a DICOM is read out and measured by its rescale, while the kernel gets stored values', async () => {
  await app.setSource(kernel('global const short *src, global short *dst', 'dst[i] = src[i] + 1;'));
  await page.getByRole('tab', { name: 'Measure' }).click();
  await openDicom('ct.dcm', 'MONOCHROME2');
  await figures('Before').toEqual(['2', '-976', '1024', '24', '1000']);
  await figures('After').toEqual(['2', '25', '1025', '525', '500']);
  await screen.hover('before', 0, 0);
  await eventually(() => screen.readout()).toBe('x 0 y 0 Before -976 HU (stored 24) After 25 stored');
  await eventually(() => screen.colours('before', [0, 0], [1, 0])).toEqual([0, 255].map(grey));
});

test('MONOCHROME1 shows its least value as white, on both sides', async () => {
  await openDicom('radiograph.dcm', 'MONOCHROME1');
  for (const side of ['before', 'after'])
    await eventually(() => screen.colours(side, [0, 0], [1, 0])).toEqual([255, 0].map(grey));
  await figures('Before').toEqual(['2', '-976', '1024', '24', '1000']);
});

test('an input that changes on disk is reloaded whole: pixels, size, type, pages and what was marked on it', async () => {
  const path = app.path('changing.npy');
  await app.setSource(bytewise('src[i] + 1'));
  await app.drop(flatPicture(path, grey(10), grey(20), grey(30)));
  const pages = page.getByRole('slider', { name: 'Slice' });
  await pages.press('End');
  await screen.show(SIZE, 2);
  await eventually(() => screen.colour('after', 20, 30)).toEqual(grey(31));
  await screen.press('p');
  await screen.caption('before').getByText('Pinned').waitFor();

  flatPicture(path, grey(40), grey(50), grey(60));
  utimesSync(path, 1e9, 1e9);
  await eventually(() => screen.colour('before', 20, 30)).toEqual(grey(60));
  await eventually(() => screen.colour('after', 20, 30)).toEqual(grey(61));

  await screen.press('r');
  await screen.drag('before', [20, 30], [40, 50]);
  await screen.press('Shift+R');
  await screen.caption('after').getByText('21×21').waitFor();
  await writeImage(
    path,
    picture(8, 4, 1, 'u8', (x) => 10 * x),
  );
  for (const side of ['before', 'after']) await screen.caption(side).getByText('8×4 grey u8').waitFor();
  await figures('Before').toEqual(['32', '0', '70', '35', '22.913']);
  await figures('After').toEqual(['32', '1', '71', '36', '22.913']);
  expect(await pages.count()).toBe(0);
});

test('a kernel gets a buffer of more than 1 GiB', async () => {
  // Clearing so many fresh pages takes seconds on a busy machine.
  await page.getByRole('tab', { name: 'Build' }).click();
  await app.fill('Deadline in seconds', '60');
  const bytes = 2 ** 30 + 2 ** 20;
  const parameters = 'global const uchar *src, global uchar *dst, global volatile uchar *large';
  await app.setSource(`// @arg large = output(${bytes})
    // @result dst
    ${kernel(parameters, `large[${bytes - 1} - i] = 99; dst[i] = large[${bytes - 1} - i];`)}`);
  await figures('After').toEqual(['32', '99', '99', '99', '0']);
});
