import { useStore, type StoreApi } from 'zustand';
import { workbench } from '../model/store.js';

export const hookOnto = <State>(store: StoreApi<State>) =>
  function useSelected<T>(selector: (state: State) => T): T {
    return useStore(store, selector);
  };

export const useWorkbench = hookOnto(workbench);
