// Peak memory while a large picture is opened, run, shown and measured.
// Options: --megapixels N, --channels 1|4, --device WHICH.
import { parseArgs } from 'node:util';
import { withLargePicture } from './support/large-picture.js';
import { memoryOf } from './support/memory.js';

const { values: options } = parseArgs({
  options: {
    megapixels: { type: 'string', default: '240' },
    channels: { type: 'string', default: '4' },
    device: { type: 'string' },
  },
});

let idle;
const { peak, bytes } = await withLargePicture(
  {
    megapixels: Number(options.megapixels),
    channels: Number(options.channels),
    device: options.device,
    before: (app) => (idle = memoryOf(app.process.pid).now),
  },
  async ({ app, bytes }) => {
    // A second run has the first one's result to make room for.
    await app.command('run.run');
    await app.until('Running…');
    await app.until('Up to date');
    await app.page.getByRole('tab', { name: 'Measure' }).click();
    await app.page.locator('.measure[aria-busy=false]').waitFor();
    return { ...memoryOf(app.process.pid), bytes };
  },
);

const pixels = (2 * bytes) / 1e6;
const row = (megabytes) => ({
  MB: Math.round(megabytes),
  'times input plus output': Number((megabytes / pixels).toFixed(2)),
});
console.table({
  'Input plus output': row(pixels),
  'The app before opening it': row(idle),
  'Peak, all processes': { ...row(peak), goal: 'under 3' },
});
