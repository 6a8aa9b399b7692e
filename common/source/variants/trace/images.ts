/** Has the reads and writes of images record their coordinates and pixels. */
import type { ImageUse, Reach } from '../../analysis/reach.js';
import { pixelType } from '../../syntax/builtins.js';
import { spaceOfRoot } from '../../syntax/tree.js';
import { isArithmetic, isFloating, lengthOf, spell, type Arithmetic } from '../../syntax/types.js';
import type { Marks } from './marks.js';
import { SAMPLED } from './tape.js';

/** The start of a call that tells of a write to the pixel at its last argument. */
function seeking({ checks }: Marks, { call, image }: ImageUse, type: Arithmetic): string {
  const isTarget = [...checks.reach.origins(image).roots].map(({ parameter }) => `ks->image == ${parameter?.index}`);
  const ids = lengthOf(type) === 1 ? 'at, 0, 0' : `at.x, at.y, ${lengthOf(type) === 2 ? 0 : 'at.z'}`;
  const name = checks.declare(
    ['aim', call.first],
    spell(type),
    `${spell(type)} at`,
    () => `  if (ks->seeks && (${isTarget.join(' || ') || 0})) ks_wrote_pixel(ks, ${ids});\n  return at;`,
  );
  return `${name}(ks, `;
}

/** The start of a call that keeps a read's coordinates, for the cell of local memory that its pixel may go into. */
function loading({ checks }: Marks, { image, sampler }: ImageUse, type: Arithmetic): string {
  const lanes = lengthOf(type) === 1 ? ['at'] : ['at.x', 'at.y', 'at.z'].slice(0, lengthOf(type));
  const [x, y = 0, z = 0] = lanes.map((lane) => (isFloating(type) ? `as_uint((float)${lane})` : lane));
  const name = checks.declare(
    ['load', spell(type)],
    spell(type),
    `uint source, ${spell(type)} at`,
    () => `  if (!ks->muted) { ks->loads++; ks->loaded[0] = source; ks->loaded[1] = ${x}; ks->loaded[2] = ${y}; ks->loaded_z = ${z}; }
  return at;`,
  );
  const { handles } = checks;
  const flags = SAMPLED.isImage | (isFloating(type) ? SAMPLED.isFloating : 0);
  const samplerBits = sampler ? ` | (${handles.numberAt(sampler)} + 1)` : '';
  return `${name}(ks, ${flags} | ${handles.numberAt(image)} << ${SAMPLED.bits}${samplerBits}, `;
}

/** Whether the kernel both reads an image and has local memory. */
export const mayTileImages = (reach: Reach): boolean =>
  reach.imageUses.some(({ pixel }) => !pixel) &&
  reach.accesses.some(({ address }) => [...reach.origins(address).roots].map(spaceOfRoot).includes('local'));

export function recordImages(marks: Marks, tilesImages: boolean): void {
  const { reach, rewriter } = marks.checks;
  for (const use of reach.imageUses) {
    const { call, coordinate, pixel, facts } = use;
    const [owner, place, type] = [reach.ownerOf(call)!, coordinate.type, pixel ? pixelType(facts.suffix) : call.type];
    if (!isArithmetic(place) || !isArithmetic(type)) continue;
    rewriter.wrap(coordinate, marks.opening({ kind: 'coordinate', owner, use, type: place }, place), ')');
    if (pixel) rewriter.wrap(coordinate, seeking(marks, use, place), ')');
    else if (tilesImages) rewriter.wrap(coordinate, loading(marks, use, place), ')');
    rewriter.wrap(pixel ?? call, marks.opening({ kind: 'pixel', owner, use, type }, type), ')');
  }
}
