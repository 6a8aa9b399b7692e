export const PNG_SIGNATURE = '\x89PNG\r\n\x1a\n';

/** The colour types of 1, 2, 3 and 4 channels. */
export const COLOUR_TYPES = [0, 4, 2, 6];

/** How a row is predicted from the bytes to its left and above. */
export const Filter = { none: 0, left: 1, above: 2, average: 3, paeth: 4 };
