export * from '../model/documents.js';
