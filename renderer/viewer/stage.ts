/** Ties a canvas to the arrangement: its size, its gestures, and one paint for each frame in which something changed. */
import { shallow } from 'zustand/vanilla/shallow';
import { workbench } from '../model/store.js';
import { arrangementStore } from '../model/view/arrangement.js';
import { viewerStore } from '../model/view/state.js';
import { tilesStore } from '../model/view/tiles.js';
import { currentInk, followInk } from '../ui/ink.js';
import { listenForGestures } from './gestures.js';
import { paintArrangement } from './paint.js';

function paintRing(context: CanvasRenderingContext2D): void {
  const { width, height, ratio } = viewerStore.getState().canvas;
  // Half of the line lies outside, and all of its top, where the captions are.
  Object.assign(context, { strokeStyle: currentInk().accent, lineWidth: 4 * ratio });
  context.strokeRect(0, -2 * ratio, width, height + 2 * ratio);
}

/** Returns the function that unties it. */
export function attachStage(canvas: HTMLCanvasElement): () => void {
  const context = canvas.getContext('2d', { alpha: false })!;
  let pending = 0;
  function paint(): void {
    cancelAnimationFrame(pending);
    pending = 0;
    paintArrangement(context);
    if (canvas.matches(':focus-visible:not(.capturing *)')) paintRing(context);
  }
  const invalidate = () => void (pending ||= requestAnimationFrame(paint));

  const resizes = new ResizeObserver(([entry]) => {
    const { inlineSize, blockSize } = entry!.devicePixelContentBoxSize[0]!;
    viewerStore.setState({ canvas: { width: inlineSize, height: blockSize, ratio: devicePixelRatio } });
    paint();
  });
  resizes.observe(canvas, { box: 'device-pixel-content-box' });
  // Export View marks the body while it takes its picture, which has no ring.
  const captures = new MutationObserver(invalidate);
  captures.observe(document.body, { attributeFilter: ['class'] });
  const gestures = new AbortController();
  listenForGestures(canvas, gestures.signal);
  for (const type of ['focus', 'blur', 'keydown'])
    canvas.addEventListener(type, invalidate, { signal: gestures.signal });

  const subscriptions = [
    viewerStore.subscribe(invalidate),
    followInk(invalidate),
    arrangementStore.subscribe(({ mode, position, hasSections }, old) => {
      if (mode !== old.mode || hasSections !== old.hasSections || !shallow(position, old.position)) invalidate();
    }),
    tilesStore.subscribe(({ drawn }, old) => drawn !== old.drawn && invalidate()),
    workbench.subscribe(({ pickedPixel }, old) => pickedPixel !== old.pickedPixel && invalidate()),
  ];
  return () => {
    for (const unsubscribe of subscriptions) unsubscribe();
    for (const observer of [resizes, captures]) observer.disconnect();
    gestures.abort();
    cancelAnimationFrame(pending);
  };
}
