/** The theme's colours and fonts, for what is drawn on a canvas. */
import { useSyncExternalStore } from 'react';

const TOKENS = ['canvas', 'chrome', 'border', 'text', 'muted', 'accent', 'font', 'mono'] as const;

export type Ink = Record<(typeof TOKENS)[number], string> & { dark: boolean };

const darkScheme = matchMedia('(prefers-color-scheme: dark)');
const inks: { light?: Ink; dark?: Ink } = {};

function readInk(): Ink {
  const style = getComputedStyle(document.documentElement);
  const tokens = TOKENS.map((token) => [token, style.getPropertyValue(`--${token}`)]);
  return { ...Object.fromEntries(tokens), dark: darkScheme.matches } as Ink;
}

export const currentInk = (): Ink => (inks[darkScheme.matches ? 'dark' : 'light'] ??= readInk());

export function followInk(listener: () => void): () => void {
  darkScheme.addEventListener('change', listener);
  return () => darkScheme.removeEventListener('change', listener);
}

export const useInk = (): Ink => useSyncExternalStore(followInk, currentInk);

export interface Brush {
  context: CanvasRenderingContext2D;
  ink: Ink;
  /** Device pixels in a CSS pixel. */
  ratio: number;
}

export const cssColour = (colour: readonly number[]): string => `rgb(${colour.join(' ')})`;
