const outer = (column: number[], row: number[], divisor = 1) =>
  column.map((a) => row.map((b) => (a * b) / divisor || 0));

const binomial = (length: number): number[] =>
  length > 1 ? [0, ...binomial(length - 1)].map((left, i, all) => left + (all[i + 1] ?? 0)) : [1];

const ones = (length: number) => Array<number>(length).fill(1);

/** These have a centre. Of several forms, a mask takes the first that it can hold. */
// prettier-ignore
const CENTRED: Record<string, number[][][]> = {
  Identity: [[[1]]],
  Sharpen: [[[0, -1, 0], [-1, 5, -1], [0, -1, 0]], [[-1, 3, -1]], [[-1], [3], [-1]]],
  Laplacian: [[[0, 1, 0], [1, -4, 1], [0, 1, 0]], [[1, -2, 1]], [[1], [-2], [1]]],
  'Sobel x': [outer([1, 2, 1], [-1, 0, 1]), [[-1, 0, 1]]],
  'Sobel y': [outer([-1, 0, 1], [1, 2, 1]), [[-1], [0], [1]]],
  Emboss: [[[-2, -1, 0], [-1, 1, 1], [0, 1, 2]]],
};

/** Each has just this shape, since the kernel goes on reading it as that. */
export function presetsFor(height: number, width: number): Record<string, number[][]> {
  const holds = (side: number, length: number) => side >= length && side % 2 === 1;
  const centred = Object.entries(CENTRED).flatMap(([name, forms]) => {
    const form = forms.find((rows) => holds(height, rows.length) && holds(width, rows[0]!.length));
    return form ? [[name, resized(form, height, width)] as const] : [];
  });
  return {
    'Box blur': outer(ones(height), ones(width), height * width),
    Gaussian: outer(binomial(height), binomial(width), 2 ** (height + width - 2)),
    ...Object.fromEntries(centred),
  };
}

/** Pads with zeros or crops, keeping the centre where it is. */
export function resized<Cell>(rows: Cell[][], height: number, width: number): (Cell | 0)[][] {
  const top = Math.trunc((rows.length - height) / 2);
  const left = Math.trunc(((rows[0]?.length ?? 0) - width) / 2);
  return Array.from({ length: height }, (_, y) =>
    Array.from({ length: width }, (_, x) => rows[y + top]?.[x + left] ?? 0),
  );
}

export const sumOf = (rows: number[][]): number => rows.flat().reduce((sum, value) => sum + value, 0);

/** Nine digits are all that a float holds. */
export const cellText = (value: number | string): string =>
  String(typeof value === 'string' || Number.isInteger(value) ? value : Number(value.toPrecision(9)));

export function gridBinding(rows: (number | string)[][]): string {
  const lists = rows.map((row) => `[${row.map(cellText).join(', ')}]`);
  return lists.length === 1 ? lists.join() : `[${lists.join(', ')}]`;
}
