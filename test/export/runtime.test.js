import { join } from 'node:path';
import { expect, it } from 'vitest';
import { runIn } from './programs.js';

const RUNTIME = join(import.meta.dirname, '../../main/export/runtime');

// `-include` keeps a header from being the main file, where GCC warns of `#pragma once`.
const STRICT = '-fsyntax-only -Wall -Wextra -Wshadow -pedantic -Werror /dev/null -include';

it.each([
  `gcc -x c -std=c99 ${STRICT} support.h`,
  `g++ -x c++ -std=c++17 -isystem /usr/include/opencv4 ${STRICT} images.hpp`,
  '/usr/bin/python3 -m pyflakes support.py',
])('%s finds nothing', (command) => {
  expect(runIn(RUNTIME, ...command.split(' '))).toMatchObject({ status: 0, stdout: '', stderr: '' });
});
