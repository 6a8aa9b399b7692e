import { runs } from '../model/runs.js';

export const runFrame = runs.runFrame.bind(runs);
export const run = runs.run.bind(runs);
