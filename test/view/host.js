// The host's view service on a real message channel, over pictures that a test provides.
import { MessageChannel } from 'node:worker_threads';
import { createBirpc } from 'birpc';
import { onTestFinished } from 'vitest';
import { fail, unwrap } from '../../common/findings/failure.ts';
import { SAMPLE_ARRAYS } from '../../common/picture.ts';
import { inParts, joinParts } from '../../common/view/parts.ts';
import { serveViews } from '../../main/host/view/serve.ts';

export const SEED = { seed: 20_260_131 };

export function picture(width, height, channels, type, valueAt) {
  const data = new SAMPLE_ARRAYS[type](width * height * channels).map((_, i) =>
    valueAt(Math.floor(i / channels) % width, Math.floor(i / channels / width), i % channels),
  );
  return { width, height, channels, type, data };
}

/** A tile as the RGBA values of each pixel. */
function colours({ format, levels, palette, rgb, alpha }, count) {
  return Array.from({ length: count }, (_, i) => {
    const colour =
      format === 'rgb'
        ? [...rgb.subarray(3 * i, 3 * i + 3), 255]
        : [...new Uint8Array(palette.buffer, 4 * levels[i], 4)];
    return alpha ? colour.with(3, alpha[i]) : colour;
  });
}

export function startHost(store) {
  const stored = new Map();
  const frames = new Map();
  const { port1, port2 } = new MessageChannel();
  onTestFinished(() => port2.close());
  const port = {
    on: (event, listener) => port1.addEventListener(event, listener),
    postMessage: (message) => port1.postMessage(message),
    start: () => port1.start(),
  };
  serveViews(
    port,
    port,
    store ?? {
      get: async ({ id }) => stored.get(id) ?? fail('view-interrupted', { message: 'Gone.', fix: '' }),
      putFrame: (number, frame) => frames.set(number, frame),
    },
  );
  const service = createBirpc(
    {},
    {
      post: inParts((message) => port2.postMessage(message)),
      on: (it) =>
        port2.on(
          'message',
          joinParts(it, (bytes) => new ArrayBuffer(bytes)),
        ),
    },
  );
  let question = 0;
  const ask = async (method, request) => unwrap(await service.ask(question++, method, request));

  function add(contents) {
    const id = stored.size;
    stored.set(
      id,
      contents.columns ? { kind: 'table', table: contents } : { kind: 'picture', picture: contents, pages: 1 },
    );
    return { kind: 'held', id };
  }

  /** Shows a picture whole and at its own size, unless `shape` says otherwise. */
  async function tile(shown, { scaling, range = 'auto', colourMap = 'grey', ...layer } = {}, shape = {}) {
    const { kind = 'picture' } = layer;
    const look = ['picture', 'difference'].includes(kind) && { channel: 'all', look: { range, colourMap } };
    const { rect = { x: 0, y: 0, width: shown.width, height: shown.height } } = shape;
    const request = { rect, width: rect.width, height: rect.height, quality: 'fine', ...shape };
    const reply = await ask('tile', {
      layer: { kind, source: { ref: add(shown), scaling }, ...look, ...layer },
      ...request,
    });
    const rgba = colours(reply.pixels, request.width * request.height);
    return { ...reply, rgba, reds: rgba.map(([red]) => red) };
  }

  return { port: port2, service, stored, frames, ask, add, tile };
}
