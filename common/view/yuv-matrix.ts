/** From the codes of a video's luma and chroma to red, green and blue. */

/** From the shares of red and of blue in luma. */
function lumaAndChroma(red: number, blue: number): number[] {
  const [redV, blueU, green] = [2 - 2 * red, 2 - 2 * blue, 1 - red - blue];
  return [1, 0, redV, 1, (-blue * blueU) / green, (-red * redV) / green, 1, blueU, 0];
}

/** The weights of Y, U and V in red, then in green, then in blue, as ITU-T H.273 has them. */
export const MATRICES = {
  bt601: lumaAndChroma(0.299, 0.114),
  bt709: lumaAndChroma(0.2126, 0.0722),
  bt2020: lumaAndChroma(0.2627, 0.0593),
  smpte240m: lumaAndChroma(0.212, 0.087),
  fcc: lumaAndChroma(0.3, 0.11),
  ycgco: [1, -1, 1, 1, 1, 0, 1, -1, -1],
  gbr: [0, 0, 1, 1, 0, 0, 0, 1, 0],
};

export type MatrixName = keyof typeof MATRICES;

/** Red is the sum of `Y - black`, `U - grey` and `V - grey` by the first three weights, and so on. */
export interface YuvMatrix {
  black: number;
  grey: number;
  weights: number[];
}

/** From codes of so many bits to values up to `top`. */
export function yuvMatrixOf(
  { matrix, fullRange }: { matrix: MatrixName; fullRange: boolean },
  bits: number,
  top: number,
): YuvMatrix {
  const [codes, step] = [2 ** bits, 2 ** (bits - 8)];
  const black = fullRange ? 0 : 16 * step;
  // These two are formed from R, G and B after those have become codes, so all their planes have luma's steps.
  const chromaSteps = matrix === 'gbr' || matrix === 'ycgco' ? 219 : 224;
  const span = (plane: number) => (fullRange ? codes - 1 : (plane ? chromaSteps : 219) * step);
  const weights = MATRICES[matrix].map((weight, i) => (weight * top) / span(i % 3));
  return { black, grey: matrix === 'gbr' ? black : codes / 2, weights };
}
