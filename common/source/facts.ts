/** What reading an OpenCL C source tells the planner, the checks and the editor. All of it is plain data. */

export type ScalarName =
  'bool' | 'char' | 'uchar' | 'short' | 'ushort' | 'int' | 'uint' | 'long' | 'ulong' | 'half' | 'float' | 'double';

export type AddressSpace = 'global' | 'constant' | 'local' | 'private';

/** A type with typedefs and macros resolved. `size_t` and its kin read as `ulong` and `long`. */
export type CType =
  | { kind: 'scalar'; scalar: ScalarName }
  | { kind: 'vector'; scalar: ScalarName; length: 2 | 3 | 4 | 8 | 16 }
  | { kind: 'enum'; members: Record<string, number> }
  /** `spelling` names the type at the end of the source (`Tone`, `struct tone`); an anonymous member has none. */
  | { kind: 'struct'; spelling?: string; union: boolean; packed?: true; fields: { name: string; type: CType }[] }
  | { kind: 'array'; element: CType; length: number | undefined }
  | { kind: 'pointer'; target: CType; space: AddressSpace; readOnly: boolean }
  /** `name` is `image2d_t`, `image3d_t`, ...; `accessStated` is false where `read` is only the default. */
  | { kind: 'image'; name: string; access: 'read' | 'write' | 'read_write'; accessStated: boolean }
  | { kind: 'sampler' }
  | { kind: 'void' }
  | { kind: 'unknown'; spelling: string };

/** A place in the user's own text. Code that came out of a macro is placed where the macro is used. */
export interface Place {
  /** Left out for a kernel that has no file. */
  file?: string;
  line: number;
  column: number;
}

export interface SamplerSettings {
  filter: 'nearest' | 'linear';
  addressing: 'none' | 'clamp_to_edge' | 'clamp' | 'repeat' | 'mirrored_repeat';
  normalized: boolean;
}

export interface ImageCall {
  place: Place;
  direction: 'read' | 'write';
  /** The ending of `read_imagef`, `write_imageui` and their kin. */
  suffix: 'f' | 'i' | 'ui' | 'h';
  coordinates: 'integer' | 'float' | 'unknown';
  /** Left out for a write, and for a read without a sampler. */
  sampler?: { parameter: string } | { settings: SamplerSettings; place: Place } | { unknown: true };
}

/** What the kernel does with a parameter, through aliases, casts and the functions that it calls. */
export interface Usage {
  /** The body names it at all. */
  used: boolean;
  /** For pointers and images. A pointer that escapes the analysis counts as read and, unless const, written. */
  reads: Place[];
  writes: Place[];
  /** Every read is part of an update of the same element (`+=`, `++`, an atomic), and there is one. */
  accumulates: boolean;
  imageCalls: ImageCall[];
  /** A component other than the first is taken from a pixel of this image (`.y`, `.xyz`, `dot`, ...). */
  namesOtherComponents: boolean;
  /** `get_image_width`, `_height` or `_dim` is asked of it. */
  sizeAsked: boolean;
  /** The types that a pointer is accessed as, where that is not its own target: by a cast, or `vloadN`/`vstoreN`. */
  accessedAs: CType[];
}

export interface Parameter {
  name: string;
  place: Place;
  /** As a person would write it, with macros expanded and typedefs kept: `global const real *`. */
  spelling: string;
  type: CType;
  usage: Usage;
  /** The global id is compared with it, as with the `n` of `if (i >= n) return`. */
  boundsGlobalId: boolean;
}

export interface KernelFacts {
  name: string;
  place: Place;
  endLine: number;
  parameters: Parameter[];
  requiredLocalSize?: [number, number, number];
  /** For each work-item function that is called, the dimensions asked of it; all three if one is not constant. */
  dimensions: Partial<
    Record<'globalId' | 'globalSize' | 'globalOffset' | 'localId' | 'localSize' | 'groupId' | 'groups', number[]>
  >;
  /** The dimensions in which it compares or limits its global id, so that extra work-items can be harmless. */
  guardedDimensions: number[];
  /** Every built-in function that it reaches, with its first use: `printf`, `barrier`, ... */
  builtins: Record<string, Place>;
  /** The first computation in double precision, as a floating literal without `f` can cause. */
  usesDouble?: Place;
}

/** A `// @name text` comment of the main file, outside code that the preprocessor drops. */
export interface Annotation {
  name: string;
  text: string;
  line: number;
}

export interface SourceFile {
  file: string;
  text: string;
}

/** A file's text, or why it has none: `it is a folder`. */
export type FoundFile = SourceFile | { file: string; problem: string };

export interface SourceInput {
  text: string;
  file?: string;
  /** The user's `-D` definitions. A name may be function-like: `SQUARE(x)`. */
  defines?: Record<string, string>;
  /** The compiler's macros, such as `cl_khr_fp64`. The language's own count as defined unless given as undefined. */
  predefined?: Record<string, string | undefined>;
  /** Finds `#include "name"`. `fromFile` is undefined in a source that has no file. */
  readInclude?: (name: string, fromFile: string | undefined) => FoundFile | undefined;
}

export type LanguageVersion = 'CL1.2' | 'CL2.0' | 'CL3.0';
