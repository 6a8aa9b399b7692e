import { mkdtemp, rename, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { app, clipboard } from 'electron';
import { fail, unwrap } from '../../common/findings/failure.js';
import type { HeldRef } from '../../common/references.js';
import type { EngineApi } from '../../common/engine-api.js';

/** Beside the session, which may need it after a kill. */
export const lastPaste = (): string => join(app.getPath('userData'), 'pasted.png');

/** The copied PNG itself is exact, whereas Chromium's decoding of it has 8 bits and premultiplied alpha. */
function copiedPng(): Buffer {
  const original = clipboard.readBuffer('image/png');
  return original.length ? original : clipboard.readImage().toPNG();
}

/** Goes by way of a file, so that the host decodes it and the window stays responsive. */
export async function holdClipboard(engine: EngineApi): Promise<HeldRef> {
  const png = copiedPng();
  if (!png.length) {
    fail('clipboard-without-picture', { message: 'The clipboard holds no picture.' });
  }
  const folder = await mkdtemp(lastPaste());
  try {
    const path = join(folder, 'clipboard.png');
    await writeFile(path, png);
    const held = unwrap(await engine.hold({ kind: 'file', path }));
    await rename(path, lastPaste());
    return held;
  } finally {
    await rm(folder, { recursive: true });
  }
}
