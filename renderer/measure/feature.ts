import { declareFeature } from '../ui/feature.js';
import { MeasurePane } from './MeasurePane.js';

declareFeature({ panes: [{ id: 'measure', title: 'Measure', Body: MeasurePane }] });
