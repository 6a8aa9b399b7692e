import { declareFeature } from '../ui/feature.js';
import { OutputMark, OutputPane, PrintLimit } from './OutputPane.js';
import { ProblemCounts, ProblemsPane } from './ProblemsPane.js';

declareFeature({
  panes: [
    { id: 'problems', title: 'Problems', Body: ProblemsPane, Badge: ProblemCounts },
    { id: 'output', title: 'Output', Body: OutputPane, Badge: OutputMark, Tools: PrintLimit },
  ],
});
