export * from './model/notices.js';
