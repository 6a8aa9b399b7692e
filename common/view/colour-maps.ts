/** Colour maps are paths through the Oklab colour space, in which equal steps of lightness look equal. */

export const COLOUR_MAP_NAMES = [
  'grey',
  'inverted',
  'ocean',
  'ember',
  'spectrum',
  'diverging',
  'clipping',
  'labels',
] as const;
export type ColourMapName = (typeof COLOUR_MAP_NAMES)[number];

export type Rgb = readonly [red: number, green: number, blue: number];

/** In the order that stains get them: the first two stay apart for colour-blind eyes, and add up to white. */
export const TINTS = {
  green: [0, 255, 0],
  magenta: [255, 0, 255],
  cyan: [0, 255, 255],
  yellow: [255, 255, 0],
  red: [255, 0, 0],
  blue: [0, 96, 255],
  white: [255, 255, 255],
} as const;
export type Tint = keyof typeof TINTS;
export const TINT_NAMES = Object.keys(TINTS) as Tint[];

export const LEVELS = 256;

/** The levels that follow a map's own. No map holds these colours. */
export const NON_FINITE = {
  nan: { level: LEVELS, label: 'NaN', colour: [255, 0, 255] },
  above: { level: LEVELS + 1, label: '+∞', colour: [255, 255, 0] },
  below: { level: LEVELS + 2, label: '−∞', colour: [0, 255, 255] },
} as const;

export const MASK_COLOUR: Rgb = [0, 230, 118];
/** For a mask over stains, the first of which is green. */
export const WARM_MASK_COLOUR: Rgb = [255, 140, 0];
export const FINDING_COLOUR: Rgb = [255, 45, 45];

function encodeSrgb(linear: number): number {
  const light = Math.min(Math.max(linear, 0), 1);
  return Math.round(255 * (light <= 0.0031308 ? 12.92 * light : 1.055 * light ** (1 / 2.4) - 0.055));
}

function oklch(lightness: number, chroma: number, degrees: number): Rgb {
  const a = chroma * Math.cos((degrees * Math.PI) / 180);
  const b = chroma * Math.sin((degrees * Math.PI) / 180);
  const long = (lightness + 0.3963377774 * a + 0.2158037573 * b) ** 3;
  const medium = (lightness - 0.1055613458 * a - 0.0638541728 * b) ** 3;
  const short = (lightness - 0.0894841775 * a - 1.291485548 * b) ** 3;
  return [
    encodeSrgb(4.0767416621 * long - 3.3077115913 * medium + 0.2309699292 * short),
    encodeSrgb(-1.2684380046 * long + 2.6097574011 * medium - 0.3413193965 * short),
    encodeSrgb(-0.0041960863 * long - 0.7034186147 * medium + 1.707614701 * short),
  ];
}

const arch = (t: number) => Math.sin(Math.PI * t);

function grey(t: number): Rgb {
  const level = Math.round(255 * t);
  return [level, level, level];
}

const COLOUR_MAPS: Record<ColourMapName, (t: number) => Rgb> = {
  grey,
  inverted: (t) => grey(1 - t),
  ocean: (t) => oklch(0.27 + 0.65 * t, 0.11 + 0.07 * t - 0.05 * arch(t), 305 - 200 * t),
  ember: (t) => oklch(0.1 + 0.88 * t, 0.03 + 0.04 * t + 0.14 * arch(t), 275 + 190 * t),
  spectrum: (t) => oklch(0.38 + 0.1 * t + 0.42 * arch(t), 0.17, 285 - 260 * t),
  diverging(t) {
    // The two middle levels are both neutral, so that zero has no tint.
    const size = Math.max(Math.abs(2 * t - 1) - 1 / 255, 0);
    return oklch(0.2 + 0.6 * size ** 0.7, 0.16 * Math.sqrt(size), t < 0.5 ? 262 - 30 * size : 25 + 35 * size);
  },
  clipping: (t) => (t === 0 ? [40, 90, 255] : t === 1 ? [255, 40, 40] : grey(t)),
  labels: (t) => (t === 0 ? grey(0) : labelColour(Math.round(t * (LEVELS - 1)))),
};

export function colourAt(map: ColourMapName, level: number, tint?: Tint): Rgb {
  const t = level / (LEVELS - 1);
  if (!tint || map !== 'grey') return COLOUR_MAPS[map](t);
  const [red, green, blue] = TINTS[tint];
  return [Math.round(red * t), Math.round(green * t), Math.round(blue * t)];
}

/** Hues a golden angle apart, so that labels with nearby numbers differ most. */
export const labelColour = (label: number): Rgb => oklch(0.66 + 0.09 * (label % 3), 0.17, label * 137.508);

/** The word whose bytes are R, G, B and A, on a little-endian machine. */
export const packColour = ([red, green, blue]: Rgb): number => ((255 << 24) | (blue << 16) | (green << 8) | red) >>> 0;
