/** Writes a TIFF of many pages as they come, in any order. The file appears when the last of them has. */
import { constants } from 'node:fs';
import { mkdir, open, rename, type FileHandle } from 'node:fs/promises';
import { dirname } from 'node:path';
import type { Picture } from '../../../../common/picture.js';
import { refuse, writing } from '../../refusal.js';
import { draftOf } from '../../replace-file.js';
import { bytesOf } from '../../samples.js';
import { directoryAt, headerOf, sampleFields, wordOf } from './fields.js';
import { resolutionFields, SAMPLES_START, stripFields } from './write.js';

async function writeAt(file: FileHandle, bytes: Uint8Array, position: number): Promise<void> {
  for (let done = 0; done < bytes.length;) {
    done += (await file.write(bytes, done, Math.min(bytes.length - done, 2 ** 30), position + done)).bytesWritten;
  }
}

export class TiffStack {
  private readonly draft: string;
  private end = SAMPLES_START;
  private isBig?: boolean;
  private readonly written = new Map<number, { directory: number; link: number }>();

  constructor(
    private readonly path: string,
    private readonly pages: number,
  ) {
    this.draft = draftOf(path);
  }

  add(page: number, picture: Picture): Promise<void> {
    return writing(this.path, () => this.write(page, picture));
  }

  private async write(page: number, picture: Picture): Promise<void> {
    const start = this.end;
    const samples = bytesOf(picture.data);
    // Half of what a TIFF holds, since later pages may be larger than the first.
    const isBig = (this.isBig ??= samples.length * this.pages >= 2 ** 31);
    const padding = new Uint8Array(samples.length % 2);
    const directory = start + samples.length + padding.length;
    if (!isBig && directory >= 2 ** 32 - 2 ** 20) {
      refuse('format-unwritable', 'its pages grow past 4 GiB, so they need a file each, by {page}');
    }
    const fields = { ...sampleFields(picture), ...resolutionFields(picture), ...stripFields(picture, start, isBig) };
    const entries = directoryAt(directory, fields, isBig);
    const link = directory + entries.link;
    const bytes = Buffer.concat([samples, padding, entries.bytes]);
    this.end += bytes.length;
    await mkdir(dirname(this.path), { recursive: true });
    const file = await open(this.draft, constants.O_WRONLY | constants.O_CREAT);
    try {
      await writeAt(file, bytes, start);
      if (this.written.set(page, { directory, link }).size < this.pages) return;
      for (const [each, { directory: place }] of this.written) {
        const before = this.written.get(each - 1);
        await writeAt(file, before ? wordOf(place, isBig) : headerOf(place, isBig), before?.link ?? 0);
      }
      await file.sync();
    } finally {
      await file.close();
    }
    await rename(this.draft, this.path);
  }
}
