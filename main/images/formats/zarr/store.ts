/** A Zarr hierarchy in a folder, through zarrita, which loads only when one is read. */
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type * as zarr from 'zarrita';
import { withInput } from '../../input.js';
import { damaged, reasonOf, Refusal, unsupported } from '../../refusal.js';
import { isStoredType, type StoredType } from '../../samples.js';

export type ZarrArray = zarr.Array<zarr.DataType>;
export type ZarrNode = ZarrArray | zarr.Group<zarr.Readable>;

/** zarrita's errors mean that the files are at fault. */
export async function withZarr<T>(work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (thrown) {
    if (thrown instanceof Refusal) throw thrown;
    const { isZarritaError } = await import('zarrita');
    if (isZarritaError(thrown, 'UnknownCodecError')) unsupported(`the Zarr codec ${thrown.codec}`);
    damaged(reasonOf(thrown));
  }
}

/** `touch` is told of each file that is looked for, whether it is there or not. Nothing where there is no such node. */
export async function openNode(folder: string, path: string, touch?: (file: string) => void) {
  const { open, root, isZarritaError } = await import('zarrita');
  const read = async (key: string, range?: zarr.RangeQuery) => {
    const file = join(folder, key);
    touch?.(file);
    if (!existsSync(file)) return undefined;
    return withInput(file, (input) => {
      if (!range) return input.read();
      return 'suffixLength' in range
        ? input.read(input.size - range.suffixLength)
        : input.read(range.offset, range.length);
    });
  };
  const store: zarr.AsyncReadable = { get: (key) => read(key), getRange: read };
  return open(root(store).resolve(path)).catch((thrown: unknown): ZarrNode | undefined => {
    if (isZarritaError(thrown, 'NotFoundError')) return undefined;
    throw thrown;
  });
}

export async function openArray(folder: string, path: string, touch?: (file: string) => void): Promise<ZarrArray> {
  const node = await openNode(folder, path, touch);
  return node?.kind === 'array' ? node : damaged(`its array ${path} is missing`);
}

export function storedTypeOf({ dtype }: ZarrArray): StoredType {
  const type = dtype.replace(/^(u|i|f)[a-z]+(\d+)$/, '$1$2');
  return isStoredType(type) && type !== 'f16' ? type : unsupported(`a Zarr array of ${dtype}`);
}
