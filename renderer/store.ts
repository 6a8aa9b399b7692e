import { useStore } from 'zustand';
import { workbench, type Workbench } from './model/store.js';

export type { StepSettings } from '../common/project/schema.js';
export * from './model/selectors.js';
export type * from './model/store.js';

function useSelected<T>(selector: (state: Workbench) => T): T {
  return useStore(workbench, selector);
}

export const useWorkbench = Object.assign(useSelected, workbench);
