export * from '../model/input.js';
export { nameOf } from '../model/paths.js';
