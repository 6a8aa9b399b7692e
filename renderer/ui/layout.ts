/** The parts of the window that any feature may bring up. The shell and the editor fill in the handles. */
import { createRef } from 'react';
import type { PanelImperativeHandle } from 'react-resizable-panels';
import { create } from 'zustand';
import { persist } from 'zustand/middleware';
import type { TextEdit } from '../../common/findings/finding.js';

interface Layout {
  /** The id of a feature's pane. */
  bottomPane: string;
  settingsPane: 'arguments' | 'build';
  /** Until the user says otherwise, the passes show once there is more than one. */
  passesShown?: boolean;
  /** The id of the step whose name is being typed. */
  renamedStep?: number;
}

export const useLayout = create<Layout>()(
  persist((): Layout => ({ bottomPane: 'problems', settingsPane: 'arguments' }), {
    name: 'layout',
    partialize: ({ bottomPane, passesShown }) => ({ bottomPane, passesShown }),
  }),
);

export const panels = { source: createRef<PanelImperativeHandle>(), bottom: createRef<PanelImperativeHandle>() };

/** Acts on the document in front. */
export const sourceEditor = createRef<{
  /** What is pasted or typed next takes the place of the whole text. */
  selectAll(): void;
  reveal(line: number, column?: number): void;
  /** `selected` is the selection, or else the word at the cursor while the editor has the focus. */
  cursor(): { line: number; selected: string };
  /** As one step of undo. */
  edit(edits: TextEdit[]): void;
}>();

export function showBottomPane(bottomPane: string): void {
  panels.bottom.current?.expand();
  useLayout.setState({ bottomPane });
}

export const captureOpener = createRef<(path: string) => Promise<void>>();
