/**
 * How a kernel indexes its memory, in polynomials. Names that differ from one work-item or turn of a loop to the next
 * are coordinates, and start with `@`. The rest hold for the whole launch: the parameters, and what starts with `#`.
 */
import { symbolsOf, type Polynomial } from './polynomial.js';

export const globalId = (dimension: number): string => `@id${dimension}`;
export const localId = (dimension: number): string => `@local${dimension}`;
export const globalSize = (dimension: number): string => `#size${dimension}`;
export const localSize = (dimension: number): string => `#local${dimension}`;
/** A scalar parameter, or a vector's component (`size.0`). */
export const parameterValue = (name: string): string => `$${name}`;
export const imageSide = (name: string, side: 'width' | 'height'): string => `#${side} ${name}`;
/** The greatest value that the kernel can read from a parameter's memory. */
export const brightest = (name: string): string => `#brightest ${name}`;

export const isCoordinate = (name: string): boolean => name.startsWith('@');
export const isGlobalId = (name: string): boolean => name.startsWith('@id');
export const isUniform = (value: Polynomial): boolean => !symbolsOf(value).some(isCoordinate);

/** The names that code gives to two of a pixel's channels. */
export const COLOURS = {
  red: /^(r|red|R|Red)(?![a-z])|(_r|_red|[a-z]R|Red)$/,
  blue: /^(b|blue|B|Blue)(?![a-z])|(_b|_blue|[a-z]B|Blue)$/,
};

/** One way of getting to one read or write. A helper's access counts once for each call. */
export interface IndexedAccess {
  parameter: string;
  /** `add` is an update that counts or sums. */
  mode: 'read' | 'write' | 'add' | 'update';
  line: number;
  /**
   * In bytes; for an image, x + (y + z × its height) × its width. A clamp stands for the value that it limits, and a division of
   * sizes does not round.
   */
  offset: Polynomial;
  /** The greatest offset, where there is a bound. */
  last?: Polynomial;
  bytes: number;
  /** Each is below 0 whenever the access happens. */
  limits: Polynomial[];
  /** The bytes of the value that the kernel shifts down, as it does to unpack a pixel. */
  shifts: number[];
  /** The bytes that end up in variables named after these colours, or that get their weights in a grey value. */
  red?: number;
  blue?: number;
  /** What is read is a vector whose components are told apart. */
  namesComponents?: boolean;
  /** The greatest value that is written, where there is a bound. */
  greatest?: Polynomial;
  /** What is written to an image has nothing but a first component. */
  isOneChannel?: boolean;
}

/** A division of coordinates by what holds for the whole launch. Its two results are coordinates of their own. */
export interface Split {
  dividend: Polynomial;
  divisor: Polynomial;
  quotient: string;
  remainder: string;
}

export interface Indexing {
  accesses: IndexedAccess[];
  splits: Split[];
}
