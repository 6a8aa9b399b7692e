export const captureCodes = {
  'call-failed': {
    meaning: 'The driver refused one of a captured program’s calls.',
    fix: 'Follow the finding, which gives the cause in numbers.',
  },
  'program-ended-early': {
    meaning: 'A captured program crashed, or was stopped while it hung.',
    fix: 'Look at the call that it was in, and at the findings before it.',
  },
  'memory-never-written': {
    meaning: 'A kernel or the host reads memory that nothing has uploaded or computed.',
    fix: 'Write or fill it first, or create it with CL_MEM_COPY_HOST_PTR.',
  },
  'sized-in-elements': {
    meaning: 'A buffer, a transfer or local memory is sized by a count of elements where OpenCL takes bytes.',
    fix: 'Multiply by the size of an element.',
  },
  'memory-too-small': {
    meaning: 'A work-item of a captured launch reaches outside one of its arguments.',
    fix: 'Make the sizes that are passed, the global size and the memory agree.',
  },
  'result-not-fetched': {
    meaning: 'A kernel writes memory that uses the program’s own array, and it is never mapped or read.',
    fix: 'Map it before the array is used.',
  },
  'read-not-awaited': {
    meaning: 'The result of a non-blocking read or map is used, replaced or dropped before the program waits for it.',
    fix: 'Make it blocking, or wait for its event first.',
  },
  'source-changed-during-upload': {
    meaning: 'The array of a non-blocking write is changed or freed before the program waits for the write.',
    fix: 'Make it blocking, or wait for its event first.',
  },
  'used-after-release': {
    meaning: 'An object is used after its last reference is released. Being a kernel’s argument is no reference.',
    fix: 'Release it after the last call that uses it.',
  },
  'used-while-mapped': {
    meaning: 'A command uses memory that the host has mapped.',
    fix: 'Unmap it first.',
  },
  'argument-set-twice': {
    meaning: 'One index is set twice in a row, and its neighbour keeps an earlier launch’s value.',
    fix: 'Correct the index.',
  },
  'argument-contradicts-kernel': {
    meaning: 'An argument has another size or type than its parameter, or is NULL where the kernel uses it.',
    fix: 'Pass a variable of the parameter’s type.',
  },
  'flags-contradict-kernel': {
    meaning: 'A kernel writes CL_MEM_READ_ONLY memory, or reads CL_MEM_WRITE_ONLY memory.',
    fix: 'Give the flags from the kernel’s point of view, or CL_MEM_READ_WRITE.',
  },
  'commands-unordered': {
    meaning: 'Two commands use the same memory, one writes it, and nothing says which comes first.',
    fix: 'Put the first one’s event into the second one’s wait list.',
  },
  'time-wasted': {
    meaning:
      'A captured program repeats a build, a transfer or a wait that it does not need, or leaves the device idle.',
    fix: 'Follow the finding.',
  },
  'capture-incomplete': {
    meaning: 'Filters or limits left launches out, or a launch could not become a project or be checked.',
    fix: 'Widen the filters, or pick the launches that matter.',
  },
  'nothing-captured': {
    meaning: 'The program made no OpenCL call that the recorder could see, or launched no kernel.',
    fix: 'Follow the finding, which says how far the program got.',
  },
  'capture-unavailable': {
    meaning: 'The program cannot be started, or this system has no recorder.',
    fix: 'Check the program’s path. Capturing needs Linux.',
  },
  'capture-damaged': {
    meaning: 'A file of a capture is missing, cut short or changed.',
    fix: 'Copy the whole folder again, or capture the program anew.',
  },
  'capture-too-new': { meaning: 'A later release wrote the capture.', fix: 'Update Kernelscope.' },
  'replay-differs': {
    meaning: 'A replayed launch gives other bytes than the program got.',
    fix: 'Open its project to see where. Across devices, small differences in floats are usual.',
  },
};
