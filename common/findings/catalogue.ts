/** Every code that a finding can have, by area. */
import { axesCodes } from './codes/axes.js';
import { batchCodes } from './codes/batches.js';
import { bindingCodes } from './codes/bindings.js';
import { buildCodes } from './codes/build.js';
import { captureCodes } from './codes/capture.js';
import { driverCodes } from './codes/driver.js';
import { engineCodes } from './codes/engine.js';
import { exportCodes } from './codes/export.js';
import { fileCodes } from './codes/files.js';
import { kernelCodes } from './codes/kernel.js';
import { launchCodes } from './codes/launch.js';
import { pipelineCodes } from './codes/pipeline.js';
import { projectCodes } from './codes/projects.js';
import { resultCodes } from './codes/results.js';
import { simulationCodes } from './codes/simulation.js';
import { speedCodes } from './codes/speed.js';
import { viewerCodes } from './codes/viewer.js';
import { windowCodes } from './codes/window.js';

export const CATALOGUE = {
  'Source and build': buildCodes,
  'Inside the kernel': kernelCodes,
  Arguments: bindingCodes,
  'Launch and memory': launchCodes,
  Pipelines: pipelineCodes,
  'Axes and tiles': axesCodes,
  Results: resultCodes,
  Simulation: simulationCodes,
  'Profiling and tuning': speedCodes,
  Drivers: driverCodes,
  Running: engineCodes,
  Files: fileCodes,
  'Host code': exportCodes,
  Captures: captureCodes,
  Batches: batchCodes,
  Projects: projectCodes,
  'The window': windowCodes,
  'Viewer, camera and video': viewerCodes,
} satisfies Record<string, Record<string, { meaning: string; fix: string }>>;

type Area = keyof typeof CATALOGUE;
export type FindingCode = { [A in Area]: keyof (typeof CATALOGUE)[A] }[Area];

const FIXES = new Map(Object.values(CATALOGUE).flatMap((codes) => Object.entries<{ fix: string }>(codes)));

export const usualFix = (code: FindingCode): string => FIXES.get(code)!.fix;
