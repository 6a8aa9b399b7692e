/** The kernels and launches that a user picks, as they are typed. `refuse` is told what was wanted. */
type Refuse = (wanted: string) => never;

export const parseLaunchRanges = (typed: string, refuse: Refuse): [number, number][] =>
  typed.split(',').map((text) => {
    const [, from, dash, to] = /^\s*(\d+)\s*(-)?\s*(\d*)\s*$/.exec(text) ?? [];
    const range: [number, number] = [Number(from), to ? Number(to) : dash ? Number.MAX_SAFE_INTEGER : Number(from)];
    const isSound =
      range[0] >= 1 && range[0] <= range[1] && Number.isSafeInteger(range[1]) && (dash !== undefined || !to);
    return isSound ? range : refuse('numbers from 1 and ranges of them, such as 3,10-20,100-');
  });

export const parseKernelNames = (typed: string, refuse: Refuse): string[] =>
  typed
    .split(',')
    .map(
      (text) => /^\s*([\w*?]+)\s*$/.exec(text)?.[1] ?? refuse('names with commas between them, such as blur*,sobel'),
    );
