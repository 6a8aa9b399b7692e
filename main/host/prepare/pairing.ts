/** Which part of a second picture goes with the part of the input that is run. */
import { fail } from '../../../common/findings/failure.js';
import type { Part, Shape } from '../../../common/picture.js';

const stainsOf = ({ stains }: Shape): number => stains?.length ?? 1;

interface Other {
  shape: Shape;
  name: string;
  /** Its name follows the input's, so it is meant to match. */
  isNamedAlike: boolean;
}

/**
 * The other picture follows along each axis that is as long as the input's, and one of length 1 serves all. A volume
 * or plane of another size, such as a mask to convolve with, stays whole.
 */
export function pairedPart(input: Shape, part: Part, { shape: other, name, isNamedAlike }: Other): Part {
  const along = <Pick>(pick: Pick, own: number, others: number, noun: string): Pick | undefined => {
    if (others === 1) return undefined;
    if (others === own) return pick;
    return fail('axes-differ', {
      message: `${name} has ${others} ${noun}, and the input that it goes with has ${own}.`,
      fix: `Give it as many as the input has, or one that serves them all.${noun === 'stains' ? ' In a binding, channel(0) picks one, and the word all takes every one.' : ''}`,
    });
  };
  const isAsWide = other.width === input.width && other.height === input.height;
  return {
    channel: along(part.channel, stainsOf(input), stainsOf(other), 'stains'),
    time: along(part.time, input.times ?? 1, other.times ?? 1, 'time points'),
    slice:
      isNamedAlike || other.depth === input.depth
        ? along(part.slice, input.depth ?? 1, other.depth ?? 1, 'slices')
        : undefined,
    rect: isAsWide ? part.rect : undefined,
  };
}
