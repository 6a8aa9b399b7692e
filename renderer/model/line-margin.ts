/** Figures that a feature wants shown in the editor's margin. */
import { createStore } from 'zustand/vanilla';

export interface MarginCell {
  text: string;
  stands?: boolean;
}

export interface MarginRow {
  line: number;
  /** From 0 to 1, drawn as a bar behind the cells. */
  share: number;
  cells: MarginCell[];
  details: string;
}

export interface Margin {
  /** Each column's title. */
  head: string[];
  /** What the figures are. */
  about: string;
  /** By the id of their document. */
  rows: Map<number, MarginRow[]>;
}

export const marginStore = createStore<{ margin?: Margin }>()(() => ({}));
