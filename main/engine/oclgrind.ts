/** Finds the Oclgrind simulator, and sets a host up to see no other driver. */
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';

const LIBRARIES = [
  'lib/oclgrind/liboclgrind-rt-icd.so',
  'lib/liboclgrind-rt-icd.so',
  'lib64/liboclgrind-rt-icd.so',
  'lib/oclgrind-rt-icd.dll',
];

/** Beside the `oclgrind` on the path, unless `KERNELSCOPE_OCLGRIND` names the library. */
export function findOclgrind(): string | undefined {
  const { KERNELSCOPE_OCLGRIND: named, PATH: path = '' } = process.env;
  const beside = path.split(delimiter).flatMap((folder) => LIBRARIES.map((library) => join(folder, '..', library)));
  return (named === undefined ? beside : [named]).find((each) => existsSync(each));
}

export function simulatorEnvironment(library: string, log: string, watchesUnset = true): NodeJS.ProcessEnv {
  return {
    ...process.env,
    // The first is read by the ocl-icd loader, the second by Khronos's.
    OCL_ICD_VENDORS: library,
    OCL_ICD_FILENAMES: library,
    OCLGRIND_LOG: log,
    OCLGRIND_DATA_RACES: '1',
    OCLGRIND_UNINITIALIZED: watchesUnset ? '1' : '0',
    // That check works only on threads that have made a context, and a build stores constants.
    UV_THREADPOOL_SIZE: '1',
    OCLGRIND_MAX_ERRORS: '100000',
    // The real device's limits have been checked already.
    OCLGRIND_MAX_WGSIZE: '8192',
    OCLGRIND_LOCAL_MEM_SIZE: String(4 << 20),
    OCLGRIND_CONSTANT_MEM_SIZE: String(16 << 20),
  };
}
