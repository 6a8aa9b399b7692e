/** Writes a TIFF of many pages as they come, in any order. The file appears when the last of them has. */
import { constants } from 'node:fs';
import { mkdir, open, rename, type FileHandle } from 'node:fs/promises';
import { dirname } from 'node:path';
import type { Picture } from '../../../../common/picture.js';
import { naming, Refusal, refuse, systemCause } from '../../refusal.js';
import { draftOf } from '../../replace-file.js';
import { bytesOf } from '../../samples.js';
import { HEADER_BYTES, pageAt, TIFF_MAGIC } from './write.js';

async function writeAt(file: FileHandle, bytes: Uint8Array, position: number): Promise<void> {
  for (let done = 0; done < bytes.length;) {
    done += (await file.write(bytes, done, Math.min(bytes.length - done, 2 ** 30), position + done)).bytesWritten;
  }
}

export class TiffStack {
  private readonly draft: string;
  private end = HEADER_BYTES;
  private readonly written = new Map<number, { directory: number; link: number }>();

  constructor(
    private readonly path: string,
    private readonly pages: number,
  ) {
    this.draft = draftOf(path);
  }

  add(page: number, picture: Picture): Promise<void> {
    return naming('write', this.path, async () => {
      if (picture.data.byteLength * this.pages >= 2 ** 32) {
        refuse('format-unwritable', 'a TIFF holds less than 4 GiB, so its pages need a file each, by {page}');
      }
      await this.write(page, picture).catch((thrown: unknown) => {
        throw thrown instanceof Refusal ? thrown : new Refusal('file-unwritable', systemCause(thrown));
      });
    });
  }

  private async write(page: number, picture: Picture): Promise<void> {
    const start = this.end;
    const { chunks, directory, link } = pageAt(start, picture);
    const bytes = Buffer.concat(chunks);
    this.end += bytes.length;
    await mkdir(dirname(this.path), { recursive: true });
    const file = await open(this.draft, constants.O_WRONLY | constants.O_CREAT);
    try {
      await writeAt(file, bytes, start);
      if (this.written.set(page, { directory, link }).size < this.pages) return;
      await writeAt(file, Buffer.from(TIFF_MAGIC), 0);
      for (const [each, { directory: place }] of this.written) {
        await writeAt(file, bytesOf(Uint32Array.of(place)), this.written.get(each - 1)?.link ?? TIFF_MAGIC.length);
      }
      await file.sync();
    } finally {
      await file.close();
    }
    await rename(this.draft, this.path);
  }
}
