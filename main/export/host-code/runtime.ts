/** The fixed parts of the programs, from the files in ../runtime. */
import common from '../runtime/common.h?raw';
import images from '../runtime/images.hpp?raw';
import c from '../runtime/support.h?raw';
import opencv from '../runtime/support.hpp?raw';
import python from '../runtime/support.py?raw';

/** A program gets one support file, so a header is pasted where it is included. */
const pasted = (text: string, header: string): string =>
  text.replace('#pragma once\n', '').replace(/^#include ".*"\n/m, () => header);

const commonPart = pasted(common, '');

export const C_SUPPORT = c.replace('#include "common.h"\n', () => commonPart);
export const OPENCV_SUPPORT = opencv.replace('#include "common.h"\n', () => commonPart);
export const OPENCV_SUPPORT_WITH_IMAGES = pasted(images, OPENCV_SUPPORT);
export const PYOPENCL_SUPPORT = python;

const DEFINED =
  /^(?:def |class |#define |\} |enum \{ |(?:static )?inline .*?(?=\w+\()|template .*?(?=\w+\()|struct |(?=\w+ = like_c))(\w+)/gm;

const namesIn = (text: string): string[] => Array.from(text.matchAll(DEFINED), ([, name]) => name!);

export const PYTHON_NAMES = namesIn(python);
export const SUPPORT_NAMES = new Set([...PYTHON_NAMES, ...namesIn(C_SUPPORT + OPENCV_SUPPORT_WITH_IMAGES)]);
