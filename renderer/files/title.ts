import { activeDocument, isPipeline } from '../model/selectors.js';
import { getState } from '../model/store.js';
import { isAnyUnsaved, onWorkChanged, projectName } from '../model/work.js';

function showTitle(): void {
  const state = getState();
  const names = [activeDocument(state).name, ...(isPipeline(state) ? [projectName(state)] : []), 'Kernelscope'];
  document.title = `${isAnyUnsaved(state) ? '● ' : ''}${names.join(' — ')}`;
}

export function keepTitle(): void {
  showTitle();
  onWorkChanged(showTitle);
}
