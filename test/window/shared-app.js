import { afterAll, afterEach, beforeAll, expect } from 'vitest';
import { launchApp, PATIENCE } from './app.js';
import { flatPicture } from './samples.js';

export const INPUT_COLOUR = [10, 20, 30];

export const eventually = (read) => expect.poll(read, PATIENCE);

/** One app for a whole file of tests, none of which may make the page log an error. */
export function shareApp(onLaunch, options) {
  let app;
  beforeAll(async () => {
    app = await launchApp(options);
    onLaunch(app);
    await app.until('Up to date');
  });
  afterEach(async ({ task }) => {
    if (task.result.state === 'fail')
      await app.page.screenshot({ path: `test-results/${task.name.replace(/\W+/g, '-')}.png` });
    expect(app.errors.splice(0)).toEqual([]);
  });
  afterAll(() => app?.close());
}

/** Leaves the app with a new kernel, no settings, and a picture of INPUT_COLOUR. */
export async function startOver(app, source) {
  const { page } = app;
  await app.closeAll();
  await app.drop(flatPicture(app.path('flat.npy'), INPUT_COLOUR));
  await eventually(() => app.colour('after')).toEqual(INPUT_COLOUR.map((value) => 255 - value));
  await page.getByRole('tab', { name: 'Problems' }).click();
  await page.getByRole('tab', { name: 'Arguments' }).click();
  if (source) await app.setSource(source);
}
