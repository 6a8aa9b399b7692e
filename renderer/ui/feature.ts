import type { ComponentType } from 'react';
import { registerCommands, type Command, type Watchable } from './commands.js';

/** A tab under the viewer. */
interface Pane {
  id: string;
  title: string;
  Body: ComponentType;
  /** Follows the title in its tab. */
  Badge?: ComponentType;
  /** At the end of the bar, while the pane shows. */
  Tools?: ComponentType;
}

interface Feature {
  commands?: Command[];
  /** The feature's own stores that its commands' `enabled` and `checked` read. */
  stores?: Watchable[];
  panes?: Pane[];
  /** Is called once every feature is declared and a document is open. */
  start?: () => void;
}

const features: Feature[] = [];

/** Each feature's folder calls this once, in its `feature.ts`. */
export function declareFeature(feature: Feature): void {
  features.push(feature);
  registerCommands(feature.commands ?? [], ...(feature.stores ?? []));
}

export const allPanes = (): Pane[] => features.flatMap(({ panes = [] }) => panes);

export const startFeatures = (): void => features.forEach(({ start }) => start?.());
