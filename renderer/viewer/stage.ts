/** Ties a canvas to the scene: its size, its gestures, and one paint for each frame in which something changed. */
import { useWorkbench } from '../store.js';
import { listenForGestures } from './gestures.js';
import { useInk } from './ink.js';
import { paintScene } from './paint.js';
import { useScene } from './scene.js';
import { useViewer } from './state.js';
import { useTiles } from './tiles.js';

function paintRing(context: CanvasRenderingContext2D): void {
  const { width, height, ratio } = useViewer.getState().canvas;
  // Half of the line lies outside, and all of its top, where the captions are.
  Object.assign(context, { strokeStyle: useInk.getState().accent, lineWidth: 4 * ratio });
  context.strokeRect(0, -2 * ratio, width, height + 2 * ratio);
}

/** Returns the function that unties it. */
export function attachStage(canvas: HTMLCanvasElement): () => void {
  const context = canvas.getContext('2d', { alpha: false })!;
  let pending = 0;
  function paint(): void {
    cancelAnimationFrame(pending);
    pending = 0;
    paintScene(context);
    if (canvas.matches(':focus-visible')) paintRing(context);
  }
  const invalidate = () => void (pending ||= requestAnimationFrame(paint));

  const resizes = new ResizeObserver(([entry]) => {
    const { inlineSize, blockSize } = entry!.devicePixelContentBoxSize[0]!;
    useViewer.setState({ canvas: { width: inlineSize, height: blockSize, ratio: devicePixelRatio } });
    paint();
  });
  resizes.observe(canvas, { box: 'device-pixel-content-box' });
  const gestures = new AbortController();
  listenForGestures(canvas, gestures.signal);
  for (const type of ['focus', 'blur', 'keydown'])
    canvas.addEventListener(type, invalidate, { signal: gestures.signal });

  const subscriptions = [
    useViewer.subscribe(invalidate),
    useInk.subscribe(invalidate),
    useScene.subscribe(({ mode }, old) => mode !== old.mode && invalidate()),
    useTiles.subscribe(({ drawn }, old) => drawn !== old.drawn && invalidate()),
    useWorkbench.subscribe(({ pickedPixel }, old) => pickedPixel !== old.pickedPixel && invalidate()),
  ];
  return () => {
    for (const unsubscribe of subscriptions) unsubscribe();
    resizes.disconnect();
    gestures.abort();
    cancelAnimationFrame(pending);
  };
}
