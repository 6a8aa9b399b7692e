/** Pictures in buffers, passed to kernels by OpenCV's convention. */
import { fail } from '../../common/findings/failure.js';
import type { Rect, Samples } from '../../common/picture.js';
import { Buffer, type BufferContext } from './buffer.js';
import { bytesOf, isCount, rectInside, type Access } from './memory.js';
import { arrayOfType, checkPixelData, typeOfPixels, type Pixels, type PixelType } from './pixels.js';

export interface MatrixLayout {
  rows: number;
  cols: number;
  channels: number;
  type: PixelType;
  /** Bytes from one row to the next. By default the rows touch. */
  step?: number;
  /** Bytes before the first pixel. */
  offset?: number;
}

export interface MatrixPassing {
  /** `ptr, step, offset, rows, cols` by default; `no-size` drops the last two, and `pointer` all but the first. */
  parts?: 'all' | 'no-size' | 'pointer';
  /** The kernel is told `cols * wscale / iwscale`, as when it takes several samples at a time. */
  wscale?: number;
  iwscale?: number;
}

/** A matrix on its way to several parameters in a row. */
export class MatrixArgument {
  constructor(
    readonly matrix: Matrix,
    readonly access: Access,
    readonly passing: MatrixPassing = {},
  ) {}
}

/** The counterpart of `cv::UMat`. As an argument by itself it stands for `readWrite()`. */
export class Matrix implements Required<MatrixLayout>, Disposable {
  readonly rows: number;
  readonly cols: number;
  readonly channels: number;
  readonly type: PixelType;
  readonly step: number;
  readonly offset: number;
  readonly #pixelBytes: number;
  #ownsBuffer = false;

  /** A view of a buffer, which stays the caller's to dispose of. */
  constructor(
    readonly buffer: Buffer,
    { rows, cols, channels, type, step, offset = 0 }: MatrixLayout,
  ) {
    this.#pixelBytes = channels * arrayOfType(type).BYTES_PER_ELEMENT;
    const row = cols * this.#pixelBytes;
    step ??= row;
    checkShape(rows, cols, channels);
    if (!isCount(step, row)) refuse(`A step of ${step} bytes cannot hold rows of ${row}.`);
    buffer.checkRange(offset, step * (rows - 1) + row);
    this.rows = rows;
    this.cols = cols;
    this.channels = channels;
    this.type = type;
    this.step = step;
    this.offset = offset;
  }

  /** @internal */
  static allocate(context: BufferContext, pixels: Pixels): Matrix {
    const { height: rows, width: cols, channels = 1 } = pixels;
    const type = typeOfPixels(pixels);
    checkShape(rows, cols, channels);
    const buffer = new Buffer(context, rows * cols * channels * arrayOfType(type).BYTES_PER_ELEMENT);
    const matrix = new Matrix(buffer, { rows, cols, channels, type });
    matrix.#ownsBuffer = true;
    return matrix;
  }

  /** A view of a rectangle, in the same buffer. */
  region(rect: Rect): Matrix {
    const { channels, type, step } = this;
    const { x, y, width, height } = rectInside('a matrix', { width: this.cols, height: this.rows }, rect);
    const offset = this.offset + y * step + x * this.#pixelBytes;
    return new Matrix(this.buffer, { rows: height, cols: width, channels, type, step, offset });
  }

  readOnly(passing?: MatrixPassing): MatrixArgument {
    return new MatrixArgument(this, 'r', passing);
  }

  writeOnly(passing?: MatrixPassing): MatrixArgument {
    return new MatrixArgument(this, 'w', passing);
  }

  readWrite(passing?: MatrixPassing): MatrixArgument {
    return new MatrixArgument(this, 'rw', passing);
  }

  /** The data's rows touch, whatever the matrix's step. */
  async write(data: ArrayBufferView): Promise<void> {
    await this.#transfer(data, (bytes, offset) => this.buffer.write(bytes, offset));
  }

  read(): Promise<Samples>;
  read<T extends ArrayBufferView>(into: T): Promise<T>;
  async read(into: ArrayBufferView = new (arrayOfType(this.type))(this.rows * this.cols * this.channels)) {
    await this.#transfer(into, (bytes, offset) => this.buffer.read(bytes, offset));
    return into;
  }

  dispose(): void {
    if (this.#ownsBuffer) this.buffer.dispose();
  }

  [Symbol.dispose](): void {
    this.dispose();
  }

  #transfer(data: ArrayBufferView, move: (bytes: Uint8Array, offset: number) => Promise<unknown>): Promise<unknown> {
    const { rows, cols, channels, type, step, offset } = this;
    const [bytes, row] = [bytesOf(data), cols * this.#pixelBytes];
    checkPixelData({ width: cols, height: rows, channels, type, data });
    if (step === row) return move(bytes, offset);
    const moveRow = (_: unknown, y: number) => move(bytes.subarray(y * row, (y + 1) * row), offset + y * step);
    return Promise.all(Array.from({ length: rows }, moveRow));
  }
}

function refuse(message: string): never {
  fail('object-misused', { message, fix: 'Give whole numbers from 1, with the step and offset in bytes.' });
}

function checkShape(rows: number, cols: number, channels: number): void {
  if (isCount(rows, 1) && isCount(cols, 1) && isCount(channels, 1)) return;
  refuse(`A matrix cannot have ${rows} rows, ${cols} columns and ${channels} channels.`);
}
