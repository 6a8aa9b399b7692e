export const buildCodes = {
  'include-not-found': {
    meaning: 'A file named by #include is neither beside the source nor in an include folder.',
    fix: 'Add its folder to the include folders (-I), or remove the line if the header is for host programs.',
  },
  'include-cycle': {
    meaning: 'Files include each other without end.',
    fix: 'Put #pragma once at the top of the header.',
  },
  'source-too-complex': {
    meaning: 'Macros, includes or nesting pass the limits of the source reader.',
    fix: 'Look for a macro or an include that multiplies itself, or split the code into functions.',
  },
  'source-not-understood': {
    meaning: 'A function is not standard OpenCL C, so Check and probes cannot look into it.',
    fix: 'Mend any build errors first. If it builds, replace compiler extensions in it with standard OpenCL C.',
  },
  'build-error': {
    meaning: 'The driver’s compiler refused the source.',
    fix: 'Follow the advice at the line, starting with the first error.',
  },
  'compiler-warning': {
    meaning: 'The compiler doubts a piece of code. It is a warning where results would be wrong, and otherwise a note.',
    fix: 'Follow the advice at the line.',
  },
  'source-is-quoted': {
    meaning: 'The kernel is still inside the string literals of a C, C++, Java or Python program.',
    fix: 'Remove the quotes, the escapes and the host code around them.',
  },
  'typographic-characters': {
    meaning: 'The code has typographic quotes, dashes or spaces from a web page or a word processor.',
    fix: 'Replace them with plain characters.',
  },
  'name-undeclared': {
    meaning: 'A variable or function is misspelt, out of scope or missing.',
    fix: 'Correct the name, or declare it before its use.',
  },
  'definition-misspelt': {
    meaning: 'A -D defines a name that the source never uses, and the source asks for one that is spelt nearly alike.',
    fix: 'Spell it as the source does.',
  },
  'definition-missing': {
    meaning: 'The source expects a definition that its host program passes as a build option.',
    fix: 'Give it with -D NAME=VALUE.',
  },
  'not-opencl-c': {
    meaning: 'A name belongs to CUDA, C++, a shading language or the host’s C library.',
    fix: 'Use what OpenCL C has in its place.',
  },
  'double-beside-float': {
    meaning: 'A number without the suffix f is a double, and does not mix with float vectors or arguments.',
    fix: 'Write 0.5f for 0.5.',
  },
  'double-unsupported': {
    meaning: 'The kernel uses double on a device without cl_khr_fp64.',
    fix: 'Use float, or another device.',
  },
  'vector-conversion': {
    meaning: 'A vector stands where one of another type or length is needed.',
    fix: 'Convert it with convert_TYPE, or pick its components.',
  },
  'image-access-qualifier': {
    meaning: 'A read_only image is written, or a write_only image is read.',
    fix: 'Correct the qualifier, or use two images.',
  },
};
