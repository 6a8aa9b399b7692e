/** The lines around a call in the program's own source, which a capture names and does not hold. */
import { stat } from 'node:fs/promises';
import { join } from 'node:path';
import { MANIFEST_FILE, type Frame } from '../../../common/capture/format/schema.js';
import type { SourceExcerpt } from '../../../common/capture/views/protocol.js';
import { attempt } from '../../../common/findings/failure.js';
import { readSourceFile } from '../text-files.js';

const AROUND = 4;
/** A capture may come from anyone, and so may name any file. */
const SOURCE = /\.(c|cc|cpp|cxx|c\+\+|h|hh|hpp|hxx|inl|inc|cu|m|mm|py|pyx|rs|go|d|zig|f|f90)$/i;

export async function excerptAt(folder: string, { file, line }: Frame): Promise<SourceExcerpt | undefined> {
  if (!SOURCE.test(file)) return undefined;
  const read = await attempt(async () => {
    const [own, manifest] = await Promise.all([stat(file), stat(join(folder, MANIFEST_FILE))]);
    const firstLine = Math.max(1, line - AROUND);
    const lines = (own.isFile() ? await readSourceFile(file) : '').split(/\r?\n/).slice(firstLine - 1, line + AROUND);
    return { firstLine, lines, hasChanged: own.mtimeMs > manifest.mtimeMs };
  });
  return read.ok && read.value.lines.some(Boolean) ? read.value : undefined;
}
