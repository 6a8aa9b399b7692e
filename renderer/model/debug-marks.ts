/** What the debugger shows in the editor, and the breakpoints that are set there. */
import { createStore } from 'zustand/vanilla';
import type { SourceRange } from '../../common/trace/trace.js';

export interface DebugMarks {
  isDebugging: boolean;
  /** Lines by the ids of their documents. They follow edits. */
  breakpoints: Record<number, number[] | undefined>;
  /** The step on show, and what each line of its function came to when it last ran. */
  shown?: { document: number; range: SourceRange; notes: { line: number; text: string; isStray: boolean }[] };
}

export const debugMarks = createStore<DebugMarks>()(() => ({ isDebugging: false, breakpoints: {} }));

export function setBreakpoints(document: number, lines: number[]): void {
  debugMarks.setState(({ breakpoints }) => ({ breakpoints: { ...breakpoints, [document]: [...new Set(lines)] } }));
}

export function toggleBreakpoint(document: number, line: number): void {
  const lines = debugMarks.getState().breakpoints[document] ?? [];
  setBreakpoints(document, lines.includes(line) ? lines.filter((each) => each !== line) : [...lines, line]);
}
