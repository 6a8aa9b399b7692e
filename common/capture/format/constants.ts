/** OpenCL's numbers that a capture holds, by name. */

export const MEMORY_FLAGS = {
  CL_MEM_READ_WRITE: 1,
  CL_MEM_WRITE_ONLY: 2,
  CL_MEM_READ_ONLY: 4,
  CL_MEM_USE_HOST_PTR: 8,
  CL_MEM_ALLOC_HOST_PTR: 16,
  CL_MEM_COPY_HOST_PTR: 32,
  CL_MEM_HOST_WRITE_ONLY: 128,
  CL_MEM_HOST_READ_ONLY: 256,
  CL_MEM_HOST_NO_ACCESS: 512,
};
export type MemoryFlag = keyof typeof MEMORY_FLAGS;

export const flagsIn = (flags = 0, ...among: MemoryFlag[]): MemoryFlag[] =>
  (among.length ? among : (Object.keys(MEMORY_FLAGS) as MemoryFlag[])).filter((name) => flags & MEMORY_FLAGS[name]);

export const hasFlag = (flags: number | undefined, ...names: MemoryFlag[]): boolean =>
  flagsIn(flags, ...names).length > 0;

export const QUEUE_OUT_OF_ORDER = 1;
export const MAP_READ = 1;
export const EVENT_COMPLETE = 0;

export const IMAGE_TYPES: Partial<Record<number, string>> = {
  0x10f1: 'image2d_t',
  0x10f2: 'image3d_t',
  0x10f3: 'image2d_array_t',
  0x10f4: 'image1d_t',
  0x10f5: 'image1d_array_t',
  0x10f6: 'image1d_buffer_t',
};

export const FIRST_ADDRESSING = 0x1130;
export const ADDRESSINGS = ['none', 'clamp_to_edge', 'clamp', 'repeat', 'mirrored_repeat'] as const;
export const FILTER_LINEAR = 0x1141;

/** From -1 downwards. */
const FAILURES = `DEVICE_NOT_FOUND DEVICE_NOT_AVAILABLE COMPILER_NOT_AVAILABLE MEM_OBJECT_ALLOCATION_FAILURE
  OUT_OF_RESOURCES OUT_OF_HOST_MEMORY PROFILING_INFO_NOT_AVAILABLE MEM_COPY_OVERLAP IMAGE_FORMAT_MISMATCH
  IMAGE_FORMAT_NOT_SUPPORTED BUILD_PROGRAM_FAILURE MAP_FAILURE MISALIGNED_SUB_BUFFER_OFFSET
  EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST COMPILE_PROGRAM_FAILURE LINKER_NOT_AVAILABLE LINK_PROGRAM_FAILURE
  DEVICE_PARTITION_FAILED KERNEL_ARG_INFO_NOT_AVAILABLE`.split(/\s+/);

/** From -30 downwards. */
const INVALID = `VALUE DEVICE_TYPE PLATFORM DEVICE CONTEXT QUEUE_PROPERTIES COMMAND_QUEUE HOST_PTR MEM_OBJECT
  IMAGE_FORMAT_DESCRIPTOR IMAGE_SIZE SAMPLER BINARY BUILD_OPTIONS PROGRAM PROGRAM_EXECUTABLE KERNEL_NAME
  KERNEL_DEFINITION KERNEL ARG_INDEX ARG_VALUE ARG_SIZE KERNEL_ARGS WORK_DIMENSION WORK_GROUP_SIZE WORK_ITEM_SIZE
  GLOBAL_OFFSET EVENT_WAIT_LIST EVENT OPERATION GL_OBJECT BUFFER_SIZE MIP_LEVEL GLOBAL_WORK_SIZE PROPERTY
  IMAGE_DESCRIPTOR COMPILER_OPTIONS LINKER_OPTIONS DEVICE_PARTITION_COUNT PIPE_SIZE DEVICE_QUEUE SPEC_ID`.split(/\s+/);

/** `CL_INVALID_VALUE, -30`. */
export function showStatus(status: number): string {
  const invalid = INVALID[-30 - status];
  const name = invalid ? `INVALID_${invalid}` : FAILURES[-1 - status];
  return name ? `CL_${name}, ${status}` : `status ${status}`;
}
