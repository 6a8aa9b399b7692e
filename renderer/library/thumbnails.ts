/** Asks for the thumbnails of the cards on screen, a few at a time, so that a search or a scroll is served next. */
import pLimit from 'p-limit';
import { useEffect, type RefObject } from 'react';
import { create } from 'zustand';
import { EXAMPLES } from '../../common/examples.js';
import type { Outcome } from '../../common/findings/failure.js';
import { bridge } from '../model/bridge.js';

export type Thumbnail = Outcome<string | undefined> | 'making' | undefined;

const MOST_HOSTS = 4;

const useThumbnails = create<Record<string, Thumbnail>>(() => ({}));
const turns = pLimit(Math.min(MOST_HOSTS, Math.ceil(navigator.hardwareConcurrency / 2)));
const inSight = new Set<string>();

/** In reading order, but for the examples, which take the longest. */
async function makeNext(): Promise<void> {
  const cards = [...document.querySelectorAll<HTMLElement>('[data-pictured]')].map((each) => each.dataset.pictured!);
  const open = cards.filter((name) => inSight.has(name) && !useThumbnails.getState()[name]);
  const name = open.find((each) => !EXAMPLES.some((example) => example.name === each)) ?? open[0];
  if (!name) return;
  useThumbnails.setState({ [name]: 'making' });
  useThumbnails.setState({ [name]: await bridge.thumbnail(name, true) });
}

/** One that is kept on disk does not wait for its turn. */
async function want(name: string): Promise<void> {
  if (useThumbnails.getState()[name]) return;
  const kept = await bridge.thumbnail(name, false);
  if (kept.ok && kept.value) useThumbnails.setState({ [name]: kept });
  else await turns(makeNext);
}

/** The picture's address, once the card has been in sight. The card has its name in `data-pictured`. */
export function useThumbnail(card: RefObject<Element | null>, name: string): Thumbnail {
  useEffect(() => {
    const observer = new IntersectionObserver((changes) => {
      if (!changes.at(-1)!.isIntersecting) return void inSight.delete(name);
      inSight.add(name);
      void want(name);
    });
    observer.observe(card.current!);
    return () => {
      inSight.delete(name);
      observer.disconnect();
    };
  }, [card, name]);
  return useThumbnails((all) => all[name]);
}
