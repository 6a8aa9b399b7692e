/**
 * The macros of a device's compiler, under one set of options. Asking costs a build, so most are assumed: those that
 * the device's description implies have their usual values, and a name like `RADIUS` is not defined. The source's own
 * build then checks those assumptions.
 */
import type { DeviceInfo } from '../../common/device.js';
import type { Source } from '../../common/source/read.js';
import { BUILTIN_CONSTANTS } from '../../common/source/syntax/language.js';

const MISTAKEN = 'kernelscope_mistook_a_macro';
const RESERVED = /^(?:_[_A-Z]|(?:FLT|DBL|POCL)_)/;

export class CompilerMacros {
  /** A name that is known not to be defined is there too, as undefined. */
  readonly values: Record<string, string | undefined> = Object.create(null) as Record<string, string>;
  readonly #answered = new Set<string>();

  constructor({ extensions, limits, version }: DeviceInfo, options: string[]) {
    for (const name of [...extensions, '__ENDIAN_LITTLE__']) this.values[name] = '1';
    this.values.__IMAGE_SUPPORT__ = limits.imageWidth ? '1' : undefined;
    const standard = options.findLast((option) => option.startsWith('-cl-std=')) ?? '';
    for (const [name, text] of Object.entries({ __OPENCL_VERSION__: version, __OPENCL_C_VERSION__: standard })) {
      const [, major = '1', minor = '2'] = /(\d)\.(\d)/.exec(text) ?? [];
      this.values[name] = `${major}${minor}0`;
    }
  }

  learn(names: string[], values: (string | undefined)[]): void {
    names.forEach((name, i) => {
      this.values[name] = values[i];
      this.#answered.add(name);
    });
  }

  assumedBy({ compilerNames }: Source): string[] {
    return compilerNames.filter((name) => !this.#answered.has(name));
  }

  /** Whether one of the assumptions would be a blind guess. A name that the source goes on to define is a guard. */
  areUnknownTo(source: Source): boolean {
    const isAssumed = (name: string) =>
      name in this.values || BUILTIN_CONSTANTS.has(name) || source.syntax.macros.has(name);
    return this.assumedBy(source).some((name) => RESERVED.test(name) && !isAssumed(name));
  }

  /** Gives a test of whether what the source was read with is still believed. */
  watch(source: Source): () => boolean {
    const beliefs = this.assumedBy(source).map((name) => [name, this.#belief(name)] as const);
    return () => beliefs.every(([name, belief]) => this.#belief(name) === belief);
  }

  /** Lines to stand before the source, which stop its build if an assumption is wrong. */
  checkOf(source: Source): string {
    const mistakes = this.assumedBy(source).flatMap((name) => {
      if (name.includes('(')) return [];
      if (this.values[name]) return `(${name} + 0) != ${this.values[name]}`;
      return `${this.#belief(name) ? '!' : ''}defined(${name})`;
    });
    return mistakes.length ? `#if ${mistakes.join(' || ')}\n#error ${MISTAKEN}\n#endif\n` : '';
  }

  /** A constant of the language stands for itself. */
  #belief(name: string): string | undefined {
    return name in this.values ? this.values[name] : BUILTIN_CONSTANTS.has(name) ? name : undefined;
  }
}

export const showsMistake = (log: string): boolean => log.includes(MISTAKEN);
