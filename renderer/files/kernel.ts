export * from '../model/kernels.js';
