// Redrawing both sides of a 240-megapixel picture, beside a 24-megapixel one.
// Options: --channels 1|4, --repeats N, --device WHICH.
import { parseArgs } from 'node:util';
import { withLargePicture } from './support/large-picture.js';
import { median } from './support/median.js';

const { values: options } = parseArgs({
  options: {
    channels: { type: 'string', default: '4' },
    repeats: { type: 'string', default: '21' },
    device: { type: 'string' },
  },
});

/** Runs in the page. Each notch of the wheel needs new tiles of the whole picture, which end in `putImageData`. */
async function timeRedraws(canvas, repeats) {
  const { prototype } = OffscreenCanvasRenderingContext2D;
  const { putImageData } = prototype;
  let arrived;
  prototype.putImageData = function (...parameters) {
    putImageData.apply(this, parameters);
    arrived();
  };
  const bothSides = (left = 2) => new Promise((resolve) => (arrived = () => --left || resolve(performance.now())));
  const { x, y, width, height } = canvas.getBoundingClientRect();
  const times = [];
  for (let i = 0; i < repeats; i++) {
    const start = performance.now();
    const wheel = { deltaY: i % 2 ? -3 : 3, clientX: x + width / 4, clientY: y + height / 4 };
    canvas.dispatchEvent(new WheelEvent('wheel', wheel));
    times.push({ draft: (await bothSides()) - start, fine: (await bothSides()) - start });
    await new Promise((resolve) => setTimeout(resolve, 100));
  }
  return times;
}

async function measure(megapixels) {
  const times = await withLargePicture(
    { megapixels, channels: Number(options.channels), device: options.device },
    ({ screen }) => screen.canvas.evaluate(timeRedraws, Number(options.repeats)),
  );
  return { draft: median(times.map(({ draft }) => draft)), fine: median(times.map(({ fine }) => fine)) };
}

const [small, large] = [await measure(24), await measure(240)];
const row = (quality) => ({
  '24 MP (ms)': Number(small[quality].toFixed(1)),
  '240 MP (ms)': Number(large[quality].toFixed(1)),
  ratio: Number((large[quality] / small[quality]).toFixed(2)),
  goal: 'at most 1.5',
});
console.table({ 'Redraw both sides': row('draft'), 'Until smoothed, pause included': row('fine') });
