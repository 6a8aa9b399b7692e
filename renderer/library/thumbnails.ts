/** Asks for the thumbnails of the cards on screen, one at a time, so that a search or a scroll is served next. */
import { create } from 'zustand';
import { bridge } from '../model/bridge.js';

interface Thumbnail {
  url?: string;
  problem?: string;
}

export const useThumbnails = create<Partial<Record<string, Thumbnail>>>()(() => ({}));

const onScreen = new Map<Element, string>();
let asking = false;

function nextWanted(): string | undefined {
  const missing = [...onScreen].filter(([, name]) => !useThumbnails.getState()[name]);
  return missing.sort(([a], [b]) => (a.compareDocumentPosition(b) & Node.DOCUMENT_POSITION_FOLLOWING ? -1 : 1))[0]?.[1];
}

async function askForMissing(): Promise<void> {
  if (asking) return;
  asking = true;
  for (let name = nextWanted(); name; name = nextWanted()) {
    const outcome = await bridge.thumbnail(name);
    useThumbnails.setState({ [name]: outcome.ok ? { url: outcome.value } : { problem: outcome.findings[0]?.message } });
  }
  asking = false;
}

/** Returns the function that stops watching. */
export function watchCard(card: Element, name: string): () => void {
  const observer = new IntersectionObserver((changes) => {
    if (changes.at(-1)?.isIntersecting) onScreen.set(card, name);
    else onScreen.delete(card);
    void askForMissing();
  });
  observer.observe(card);
  return () => {
    observer.disconnect();
    onScreen.delete(card);
  };
}
