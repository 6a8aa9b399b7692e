/** Hooks onto the model's view. */
import { arrangementStore } from '../model/view/arrangement.js';
import { viewerStore } from '../model/view/state.js';
import { tilesStore } from '../model/view/tiles.js';
import { hookOnto } from './use-workbench.js';

export const useViewer = hookOnto(viewerStore);
export const useArrangement = hookOnto(arrangementStore);
export const useTiles = hookOnto(tilesStore);
