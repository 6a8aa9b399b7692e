/** Formats whose samples lie uncompressed at places that the shape alone decides, so boxes can come in any order. */
import { copySamples, ORIGIN, sizesOf, stepsOf, stretches, stridedFrom, type PerAxis } from '../../common/boxes.js';
import { note, type Finding } from '../../common/findings/finding.js';
import { SAMPLE_ARRAYS, type Picture, type Rescale, type Shape } from '../../common/picture.js';
import type { PageAxis } from './contents.js';
import { bytesOf } from './samples.js';

export interface Position {
  offset: number;
  /** Of a file within a folder. */
  name?: string;
}

export interface Piece extends Position {
  bytes: Uint8Array;
}

export interface Placement {
  /** Each plane is a grid of these, with their rows in order. Those at its edges are padded. */
  block: { width: number; height: number };
  /** The channels that lie side by side in a pixel: all of them, or 1. */
  samples: number;
  blockAt(plane: Record<PageAxis, number>, column: number, row: number): Position;
  /** Everything but the samples. A piece without bytes says how long its file is. */
  frame(): Iterable<Piece>;
  findings?: Finding[];
  holdsRescale?: boolean;
  isFolder?: boolean;
  /** Once it is whole. */
  isGzipped?: boolean;
}

export interface PlacementOptions {
  path: string;
  /** It is written in boxes that are smaller than a plane. */
  inTiles: boolean;
  rescale?: Rescale;
}

export const spacingDropped = (format: string, unit: string): Finding =>
  note('spacing-dropped', { message: `${format} has no unit ${unit}, so the spacing was left out.` });

export const pixelBytesOf = (shape: Shape): number =>
  SAMPLE_ARRAYS[shape.type].BYTES_PER_ELEMENT * (shape.stains ? 1 : shape.channels);

/** Counts planes as a picture's data has them. */
export const planeNumber = ({ depth = 1, stains }: Shape, { t, z, c }: Record<PageAxis, number>): number =>
  (t * depth + z) * (stains?.length ?? 1) + c;

/** A header, and then whole planes in the order of `numberOf`. */
export function afterHeader(
  shape: Shape,
  header: Uint8Array,
  samples: number,
  numberOf: (plane: Record<PageAxis, number>) => number,
): Placement {
  const planeBytes = shape.width * shape.height * samples * SAMPLE_ARRAYS[shape.type].BYTES_PER_ELEMENT;
  return {
    block: shape,
    samples,
    blockAt: (plane) => ({ offset: header.length + numberOf(plane) * planeBytes }),
    frame: () => [{ offset: 0, bytes: header }],
  };
}

function bytesOfBox(picture: Picture, from: PerAxis, shape: Shape): Buffer {
  const source = stridedFrom(picture, from);
  const steps = stepsOf(shape);
  const isInOrder = source.steps.x === steps.x && (shape.height === 1 || source.steps.y === steps.y);
  if (isInOrder) return bytesOf(picture.data.subarray(source.offset, source.offset + steps.z));
  const data = new SAMPLE_ARRAYS[shape.type](steps.z);
  copySamples(source, { data, offset: 0, steps }, sizesOf(shape));
  return bytesOf(data);
}

function* piecesOfPlane(placement: Placement, picture: Picture, at: PerAxis, within: PerAxis): Generator<Piece> {
  const { block, samples } = placement;
  const plane = { t: at.t + within.t, z: at.z + within.z, c: at.c + within.c };
  const pixelBytes = samples * picture.data.BYTES_PER_ELEMENT;
  for (const [y, height] of stretches(at.y, picture.height, block.height)) {
    for (const [x, width] of stretches(at.x, picture.width, block.width)) {
      const shape = { width, height, channels: samples, type: picture.type };
      const bytes = bytesOfBox(picture, { ...within, x: x - at.x, y: y - at.y }, shape);
      const { name, offset } = placement.blockAt(plane, Math.floor(x / block.width), Math.floor(y / block.height));
      const start = offset + ((y % block.height) * block.width + (x % block.width)) * pixelBytes;
      const length = width === block.width ? bytes.length : width * pixelBytes;
      for (let row = 0; row * length < bytes.length; row++) {
        const piece = bytes.subarray(row * length, (row + 1) * length);
        yield { name, offset: start + row * block.width * pixelBytes, bytes: piece };
      }
    }
  }
}

export function* piecesOf(placement: Placement, picture: Picture, at: PerAxis): Generator<Piece> {
  const sizes = sizesOf(picture);
  for (let t = 0; t < sizes.t; t++) {
    for (let z = 0; z < sizes.z; z++) {
      for (let c = 0; c < sizes.c; c += placement.samples) {
        yield* piecesOfPlane(placement, picture, at, { ...ORIGIN, t, z, c });
      }
    }
  }
}
