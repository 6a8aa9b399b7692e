export * from '../model/history.js';
export * from '../model/steps.js';
