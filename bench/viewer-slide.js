// Panning a whole-slide pyramid beside a photograph of 24 megapixels, each with a kernel running live.
// Options: --side N (of the slide, in pixels), --steps N, --device WHICH.
import { execFileSync } from 'node:child_process';
import { parseArgs } from 'node:util';
import { withLargePicture } from './support/large-picture.js';
import { median } from './support/median.js';
import { PYTHON } from './support/peers.js';

const { values: options } = parseArgs({
  options: {
    side: { type: 'string', default: '40000' },
    steps: { type: 'string', default: '40' },
    device: { type: 'string' },
  },
});

/** Runs in the page. Each press of an arrow uncovers new ground, whose tiles end in `putImageData`. */
async function timePans(canvas, steps) {
  const { prototype } = OffscreenCanvasRenderingContext2D;
  const { putImageData } = prototype;
  let arrived;
  prototype.putImageData = function (...parameters) {
    putImageData.apply(this, parameters);
    arrived();
  };
  const times = [];
  for (let i = 0; i < steps; i++) {
    const start = await new Promise((resolve) => requestAnimationFrame(() => resolve(performance.now())));
    const filled = new Promise((resolve) => (arrived = resolve));
    canvas.dispatchEvent(new KeyboardEvent('keydown', { key: i % 2 ? 'ArrowRight' : 'ArrowDown' }));
    await filled;
    times.push(performance.now() - start);
  }
  prototype.putImageData = putImageData;
  return times;
}

async function pans({ app, screen }) {
  const rows = {};
  for (const [zoom, keys] of Object.entries({ '100%': [], '50%': ['-'] })) {
    await screen.press('0', '1', ...keys);
    await app.page.waitForTimeout(1000);
    await app.until('Up to date');
    await app.page.locator('canvas[aria-busy=false]').waitFor();
    const times = (await screen.canvas.evaluate(timePans, Number(options.steps))).sort((a, b) => a - b);
    rows[zoom] = { median: median(times), late: times[Math.floor(0.95 * times.length)] };
  }
  return rows;
}

const [photograph, slide] = await withLargePicture(
  { megapixels: 24, channels: 4, device: options.device },
  async (opened) => {
    const { app, screen } = opened;
    const first = await pans(opened);
    const path = app.path('slide.ome.tif');
    execFileSync(PYTHON, [`${import.meta.dirname}/../test/view/slide.py`, path, options.side, '3']);
    await app.drop(path);
    await screen.caption('after').getByText('Part').waitFor();
    return [first, await pans(opened)];
  },
);

const rounded = (value) => Number(value.toFixed(1));
const row = (zoom) => ({
  'photograph (ms)': rounded(photograph[zoom].median),
  'slide (ms)': rounded(slide[zoom].median),
  'photograph, 95% (ms)': rounded(photograph[zoom].late),
  'slide, 95% (ms)': rounded(slide[zoom].late),
  ratio: Number((slide[zoom].median / photograph[zoom].median).toFixed(2)),
  goal: 'at most 1.5',
});
console.table(
  Object.fromEntries(Object.keys(slide).map((zoom) => [`A pan at ${zoom}, until it is filled in`, row(zoom)])),
);
