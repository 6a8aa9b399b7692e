export { follow } from './model/store.js';
