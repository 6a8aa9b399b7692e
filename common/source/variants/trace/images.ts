/** Has the reads and writes of images record their coordinates and pixels. */
import type { ImageUse } from '../../analysis/reach.js';
import { pixelType } from '../../syntax/builtins.js';
import { isArithmetic, lengthOf, spell, type Arithmetic } from '../../syntax/types.js';
import type { Marks } from './marks.js';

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

export function recordImages(marks: Marks): void {
  const { reach, rewriter } = marks.checks;
  for (const use of reach.imageUses) {
    const { call, coordinate, pixel, facts } = use;
    const [owner, place, type] = [reach.ownerOf(call)!, coordinate.type, pixel ? pixelType(facts.suffix) : call.type];
    if (!isArithmetic(place) || !isArithmetic(type)) continue;
    rewriter.wrap(coordinate, marks.opening({ kind: 'coordinate', owner, use, type: place }, place), ')');
    if (pixel) rewriter.wrap(coordinate, seeking(marks, use, place), ')');
    rewriter.wrap(pixel ?? call, marks.opening({ kind: 'pixel', owner, use, type }, type), ')');
  }
}
