import { shallow } from 'zustand/shallow';
import { useWorkbench, type Workbench } from './store.js';

/**
 * Calls `listener` when one of these parts of the work changes, and returns the function that stops it.
 * A camera changes the store for every frame, so name the narrowest parts.
 */
export function follow(partsOf: (state: Workbench) => unknown[], listener: (state: Workbench) => void): () => void {
  let seen = partsOf(useWorkbench.getState());
  return useWorkbench.subscribe((state) => {
    const parts = partsOf(state);
    if (shallow(parts, seen)) return;
    seen = parts;
    listener(state);
  });
}
