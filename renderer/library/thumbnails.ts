/** Asks for the thumbnails of the cards on screen, one at a time, so that a search or a scroll is served next. */
import pLimit from 'p-limit';
import { useEffect, useState, type RefObject } from 'react';
import type { Outcome } from '../../common/findings/failure.js';
import { bridge } from '../model/bridge.js';

const known = new Map<string, Outcome<string>>();
const turns = pLimit(1);

/** The picture's address, once the card has been in sight. */
export function useThumbnail(card: RefObject<Element | null>, name: string): Outcome<string> | undefined {
  const [thumbnail, setThumbnail] = useState(known.get(name));
  useEffect(() => {
    let isInSight = false;
    const ask = async () => {
      if (isInSight && !known.has(name)) known.set(name, await bridge.thumbnail(name));
      setThumbnail(known.get(name));
    };
    const observer = new IntersectionObserver((changes) => {
      isInSight = changes.at(-1)!.isIntersecting;
      void turns(ask);
    });
    observer.observe(card.current!);
    return () => {
      isInSight = false;
      observer.disconnect();
    };
  }, [card, name]);
  return thumbnail;
}
