/** Small pictures of a run's input and result, toned as the viewer shows them. */
import type { Preview, ProfileReport } from '../../../../common/profile/profile.js';
import type { PictureRef } from '../../../../common/references.js';
import { unpackTile } from '../../../../common/view/unpack.js';
import { inThread } from '../../../images/pool.js';
import type { RunRequest } from '../../../../common/run/request.js';
import type { Reporter } from '../../pipeline/reporter.js';
import type { HostStore } from '../../store.js';
import { renderTile } from '../../view/tile.js';
import { Reading } from '../../view/reading.js';

const LONGEST_SIDE = 720;

async function previewOf(
  store: HostStore,
  request: RunRequest,
  ref: PictureRef,
  like?: PictureRef,
): Promise<Preview | undefined> {
  const stored = await store.get(ref);
  if (stored.kind !== 'picture' || !stored.picture.data.length) return undefined;
  const whole = { x: 0, y: 0, width: stored.picture.width, height: stored.picture.height };
  const rect = (ref === request.input && request.region) || whole;
  const scale = Math.min(1, LONGEST_SIDE / Math.max(rect.width, rect.height));
  const size = { width: Math.ceil(rect.width * scale - 1e-9), height: Math.ceil(rect.height * scale - 1e-9) };
  const look = { range: 'auto', colourMap: stored.minIsWhite ? 'inverted' : 'grey' } as const;
  const layer = { kind: 'picture', source: { ref, scaling: stored.scaling }, like, channel: 'all', look } as const;
  const { pixels } = await renderTile({ layer, rect, ...size, quality: 'fine' }, new Reading(store));
  const data = new Uint8Array(unpackTile(pixels, new Uint32Array(size.width * size.height)).buffer);
  const { chunks } = await inThread(
    'encodePicture',
    'a preview',
    'png',
    { ...size, channels: 4, type: 'u8', data },
    {},
  );
  return { ...size, png: Buffer.concat(chunks).toString('base64') };
}

export async function previewsOf({ store, report }: Reporter, request: RunRequest): Promise<ProfileReport['previews']> {
  const { input } = request;
  const result = report.outputs.find(({ name }) => name === report.result);
  return {
    before: input && (await previewOf(store, request, input)),
    after: result && (await previewOf(store, request, result.ref, input)),
  };
}
