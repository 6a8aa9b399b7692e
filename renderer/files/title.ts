import { activeDocument, isPipeline, useWorkbench } from '../store.js';
import { isAnyUnsaved, onWorkChanged, projectName } from '../model/work.js';

function showTitle(): void {
  const state = useWorkbench.getState();
  const names = [activeDocument(state).name, ...(isPipeline(state) ? [projectName(state)] : []), 'Kernelscope'];
  document.title = `${isAnyUnsaved(state) ? '● ' : ''}${names.join(' — ')}`;
}

export function keepTitle(): void {
  showTitle();
  onWorkChanged(showTitle);
}
