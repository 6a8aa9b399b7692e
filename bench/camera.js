// A 1280×720 camera at 30 frames/s through a threshold into two 640×360 views, beside a bare <video> page.
// Options: --device WHICH; --seconds N, how long the app streams while its memory is sampled (300 for five minutes).
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { _electron } from 'playwright-core';
import { ensureDisplay } from '../scripts/display.js';
import { electronArguments, electronPath } from '../scripts/electron.js';
import { fakeCamera } from '../test/window/footage.js';
import { bytewise, Screen } from '../test/window/screen.js';
import { memoryOf } from './support/memory.js';
import { launchWorkbench } from './support/workbench.js';

const { values: options } = parseArgs({
  options: { seconds: { type: 'string', default: '20' }, device: { type: 'string' } },
});
const seconds = Number(options.seconds);
const WARM_UP_MS = 4000;
const MEMORY_SAMPLES = 20;

async function bareVideo(switches) {
  const script = fileURLToPath(new URL('support/bare-video.cjs', import.meta.url));
  const args = [...electronArguments().with(-1, script), ...switches];
  const electron = await _electron.launch({ executablePath: electronPath(), args });
  try {
    const video = (await electron.firstWindow()).locator('video');
    await video.evaluate(async (element) => {
      element.srcObject = await navigator.mediaDevices.getUserMedia({
        video: { width: 1280, height: 720, frameRate: 30 },
      });
      const count = (time, { presentedFrames }) => {
        window.latest = { time, frames: presentedFrames };
        element.requestVideoFrameCallback(count);
      };
      element.requestVideoFrameCallback(count);
    });
    return await rateOf(video, () => sleep(1000 * Math.min(seconds, 20)));
  } finally {
    await electron.close();
  }
}

/** Frames a second, by the count that the page keeps in `latest`. */
async function rateOf(element, during) {
  await sleep(WARM_UP_MS);
  const first = await element.evaluate(() => window.latest);
  await during();
  const last = await element.evaluate(() => window.latest);
  return (1000 * (last.frames - first.frames)) / (last.time - first.time);
}

/** Runs in the page. Counts the paints that have a new picture on both sides. */
function countPaints() {
  const fresh = new Set();
  const after = (prototype, name, note) => {
    const original = prototype[name];
    prototype[name] = function (...parameters) {
      original.apply(this, parameters);
      note(this, ...parameters);
    };
  };
  let sides = 0;
  after(OffscreenCanvasRenderingContext2D.prototype, 'putImageData', ({ canvas }) => fresh.add(canvas));
  after(CanvasRenderingContext2D.prototype, 'drawImage', (_, tile) => {
    if (fresh.delete(tile))
      window.latest = { time: performance.now(), frames: ++sides >> 1, view: `${tile.width}×${tile.height}` };
  });
}

async function workbench(switches) {
  const app = await launchWorkbench({ device: options.device, args: switches, size: [1306, 720] });
  try {
    const screen = new Screen(app);
    await app.setSource(bytewise('src[i] > 128 ? 255 : 0'));
    await screen.canvas.evaluate(countPaints);
    await app.command('camera.start');
    await screen.caption('after').getByText('1280×720 grey').waitFor();
    await app.page.keyboard.press('Control+B');
    await screen.press('1', '-');
    const memory = [];
    const rate = await rateOf(screen.canvas, async () => {
      for (let i = 0; i < MEMORY_SAMPLES; i++) {
        await sleep((1000 * seconds) / MEMORY_SAMPLES);
        memory.push(memoryOf(app.process.pid).now);
      }
    });
    return { rate, memory, view: await screen.canvas.evaluate(() => window.latest.view) };
  } finally {
    await app.close();
  }
}

await ensureDisplay();
const folder = mkdtempSync(join(tmpdir(), 'kernelscope-bench-'));
try {
  const footage = { width: 1280, height: 720, frames: 30 };
  const switches = fakeCamera(join(folder, 'camera.y4m'), footage, (frame, x, y) => 16 + ((x + y + 7 * frame) % 220));
  const bare = await bareVideo([...switches, `--user-data-dir=${join(folder, 'profile')}`]);
  const { rate, memory, view } = await workbench(switches);
  const row = (frames) => ({ 'frames/s': Number(frames.toFixed(1)), kept: `${Math.round((100 * frames) / bare)}%` });
  console.table({
    'Bare <video>': row(bare),
    [`Threshold, two ${view} views`]: { ...row(rate), goal: 'at least 90%' },
  });
  const quarter = MEMORY_SAMPLES / 4;
  const means = [0, 1, 2, 3].map((i) => memory.slice(i * quarter, (i + 1) * quarter).reduce((a, b) => a + b) / quarter);
  console.table({
    'Memory (MB)': Object.fromEntries(means.map((mean, i) => [`to ${((i + 1) * seconds) / 4} s`, Math.round(mean)])),
  });
} finally {
  rmSync(folder, { recursive: true });
}
