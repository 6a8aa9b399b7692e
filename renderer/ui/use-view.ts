/** Hooks onto the model's view. */
import { useStore, type StoreApi } from 'zustand';
import { arrangementStore } from '../model/view/arrangement.js';
import { viewerStore } from '../model/view/state.js';
import { tilesStore } from '../model/view/tiles.js';

const hookOnto = <State>(store: StoreApi<State>) =>
  function useSelected<T>(selector: (state: State) => T): T {
    return useStore(store, selector);
  };

export const useViewer = hookOnto(viewerStore);
export const useArrangement = hookOnto(arrangementStore);
export const useTiles = hookOnto(tilesStore);
