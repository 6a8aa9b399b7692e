export { currentResult } from '../run/controller.js';
