/** The tabs under the viewer. Each gets a command, and a key from Alt+4 on. */
import type { ComponentType } from 'react';
import type { BottomPane } from '../model/store.js';
import { LateVerdict } from '../run/LateVerdict.js';
import { MeasurePane } from '../measure/MeasurePane.js';
import { OutputMark, OutputPane, PrintLimit } from '../problems/OutputPane.js';
import { ProblemCounts, ProblemsPane } from '../problems/ProblemsPane.js';
import { ProfilePane, ProfileVerdict } from '../profiler/ProfilePane.js';
import { TunePane } from '../profiler/TunePane.js';

interface Pane {
  title: string;
  Body: ComponentType;
  /** Follows the title in its tab. */
  Badge?: ComponentType;
  /** At the end of the bar, while the pane shows. */
  Tools?: ComponentType;
}

export type { BottomPane };

const Problems = () => (
  <>
    <LateVerdict />
    <ProblemsPane />
  </>
);

const BOTTOM_PANES: Record<BottomPane, Pane> = {
  problems: { title: 'Problems', Body: Problems, Badge: ProblemCounts },
  output: { title: 'Output', Body: OutputPane, Badge: OutputMark, Tools: PrintLimit },
  measure: { title: 'Measure', Body: MeasurePane },
  profile: { title: 'Profile', Body: ProfilePane, Badge: ProfileVerdict },
  tune: { title: 'Tune', Body: TunePane },
};

export const bottomPanes = () => Object.entries(BOTTOM_PANES) as [BottomPane, Pane][];
