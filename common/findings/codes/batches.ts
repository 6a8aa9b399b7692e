export const batchCodes = {
  'batch-cancelled': {
    meaning: 'A batch was cancelled. What it had written is whole.',
    fix: 'Resume it to do the rest (--resume on the command line).',
  },
  'inputs-set-aside': {
    meaning: "Some of a batch's files are the paired files or the outputs of others, and were not run.",
    fix: 'To run on them too, make them a batch of their own.',
  },
  'input-unfinished': {
    meaning: 'A watch ended while a file was still being written, or its paired file had not come.',
    fix: 'Resume the batch once it is there (--resume on the command line).',
  },
  'shards-share-table': {
    meaning: 'The shards of a batch may be gathering into the same file, where the last one wins.',
    fix: 'Put {shard} in its name.',
  },
};
