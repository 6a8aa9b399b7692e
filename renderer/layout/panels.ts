import { createRef } from 'react';
import type { PanelImperativeHandle } from 'react-resizable-panels';
import { setState, type BottomPane } from '../model/store.js';

export const panels = {
  source: createRef<PanelImperativeHandle>(),
  bottom: createRef<PanelImperativeHandle>(),
};

export function showBottomPane(bottomPane: BottomPane): void {
  panels.bottom.current?.expand();
  setState({ bottomPane });
}
