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
  'outputs-withdrawn': {
    meaning: "An earlier batch's outputs or rows were outdated, and this one could not make them again.",
    fix: 'The earlier files are in the hidden folder .kernelscope beside the outputs, as NAME.outdated.',
  },
  'rows-lacking': {
    meaning: 'None of the tables that were joined has rows of some inputs.',
    fix: 'Unless nothing was found in them, resume their shards and join again.',
  },
  'shards-share-table': {
    meaning: 'A table that several shards may be gathering into lacks the rows of some of them.',
    fix: 'It is whole once the last shard has ended. For a table of each shard, put {shard} in its name.',
  },
};
