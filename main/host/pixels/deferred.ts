/** A frame whose RGB is made only once something reads it. A stream through a grey kernel never does. */
import type { Picture, Shape } from '../../../common/picture.js';
import { borrow, giveBack } from './spare.js';

interface Recipe {
  source: Uint8Array;
  /** Fills an array with RGB, or with the grey of that RGB. */
  convert(to: Uint8Array, channels: 1 | 3): void;
}

const unmade = new WeakMap<Picture, Recipe>();

function made({ width, height }: Shape, recipe: Recipe, channels: 1 | 3): Uint8Array<ArrayBuffer> {
  const bytes = new Uint8Array(borrow(width * height * channels));
  recipe.convert(bytes, channels);
  return bytes;
}

/** It takes over the recipe's source. */
export function deferredPicture(width: number, height: number, recipe: Recipe): Picture {
  let data: Uint8Array<ArrayBuffer> | undefined;
  const picture: Picture = {
    width,
    height,
    channels: 3,
    type: 'u8',
    get data() {
      data ??= made(picture, recipe, 3);
      if (unmade.delete(picture)) giveBack(recipe.source);
      return data;
    },
  };
  unmade.set(picture, recipe);
  return picture;
}

/** The grey of a picture whose RGB has not been made. */
export function deferredGrey(picture: Picture): Uint8Array | undefined {
  const recipe = unmade.get(picture);
  return recipe && made(picture, recipe, 1);
}

/** Whichever memory it holds, and only once: a late reader must not give back what has been lent again. */
export function giveBackPicture(picture: Picture): void {
  giveBack(unmade.get(picture)?.source ?? picture.data);
  unmade.delete(picture);
}
