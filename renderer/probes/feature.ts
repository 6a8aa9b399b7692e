import { declareFeature } from '../ui/feature.js';
import { ProbesPane } from './ProbesPane.js';

declareFeature({ panes: [{ id: 'probes', title: 'Probes', Body: ProbesPane }] });
