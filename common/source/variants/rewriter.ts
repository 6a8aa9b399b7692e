import type { Reach } from '../analysis/reach.js';
import { ASSEMBLY } from '../syntax/builtins.js';
import { sizeTypeMacros } from '../syntax/size-types.js';
import { tokenAt, type Extent, type FunctionNode } from '../syntax/tree.js';
import { isArithmetic, spell } from '../syntax/types.js';

interface Wrap extends Extent {
  before: string;
  after: string;
}

/** The position of a work-item in the launch, row by row, whatever the global offset. */
export const LINEAR_ID =
  '(((get_global_id(2) - get_global_offset(2)) * get_global_size(1) + get_global_id(1) - get_global_offset(1))' +
  ' * get_global_size(0) + get_global_id(0) - get_global_offset(0))';

/**
 * Defines `KS_SELDOM`, for a function that a hook ends in where it has work to do. LLVM would otherwise join the hooks of
 * a loop's start and of its step, which gives the loop a second entry. Beside a barrier, that crashes PoCL's compiler.
 */
export const SELDOM = `
#if defined(POCL_DEVICE_ADDRESS_BITS) && __clang_major__ >= 12
#define KS_SELDOM __attribute__((noinline, nomerge))
#else
#define KS_SELDOM __attribute__((noinline))
#endif
`;

/** Compilers refuse these on a function that is no kernel. */
const KERNEL_ATTRIBUTE = /^(__)?((intel_)?reqd_(work|sub)_group_size|work_group_size_hint|vec_type_hint)(__)?$/;

/** Writes a changed copy of a kernel and of what it calls. The copy is preprocessed, so it needs no definitions. */
export class Rewriter {
  /** `#define` lines and types for the top of the copy. */
  readonly macros = new Set<string>();
  private readonly wraps: Wrap[] = [];
  private readonly replacements = new Map<number, string>();
  private readonly dropped = new Set<number>();

  constructor(readonly reach: Reach) {
    for (const { name, first, last, bodyAt } of reach.unit.declarations) {
      const isReached = reach.functions.some((each) => each.name === name);
      if (!isReached && bodyAt !== undefined) for (let at = first; at <= last; at++) this.dropped.add(at);
    }
    // The function may be dropped, or gain parameters, and only the type of its result is wanted here.
    for (const { name, first, last, type } of reach.unit.unevaluatedCalls)
      if (reach.unit.functions.has(name) && isArithmetic(type))
        for (let at = first; at <= last; at++) this.replace(at, at === first ? `((${spell(type)})0)` : '');
    // Hooks join it with commas, and it is no expression.
    for (const call of reach.callsOf(ASSEMBLY)) this.wrap(call, '({ ', '; })');
  }

  /**
   * For added functions. A static one that nothing calls costs the compiler nothing. But the address of a kernel's local
   * array may be folded into one that is not inlined, and PoCL then crashes.
   */
  get linkage(): 'static ' | '' {
    const { unit, kernel } = this.reach;
    return unit.variables.some(({ owner, space }) => owner === kernel && space === 'local') ? '' : 'static ';
  }

  /** Of two wraps around the same tokens, the later is the outer. */
  wrap(extent: Extent, before: string, after: string): void {
    const { first, last } = extent;
    // As an argument of a call, `a, b` would be two.
    if ('operator' in extent && extent.operator === ',' && !before.endsWith('('))
      this.wraps.push({ first, last, before: '(', after: ')' });
    this.wraps.push({ first, last, before, after });
  }

  replace(at: number, text: string): void {
    this.replacements.set(at, text);
  }

  append(at: number, text: string): void {
    this.replace(at, `${this.textAt(at)} ${text}`);
  }

  /** What stands for a token by now. */
  textAt(at: number): string {
    return this.replacements.get(at) ?? this.reach.tokenInCopy(at);
  }

  /**
   * Gives the kernel more parameters and opening statements. These must declare `ks_state *ks`, which every function
   * that the kernel reaches is then handed.
   */
  threadState(parameters: string[], opening: string): void {
    const { unit, kernel, functions, calls } = this.reach;
    const dropped = this.linkage ? ['inline'] : ['inline', '__inline', '__inline__', 'static'];
    for (const declared of unit.declarations) {
      if (declared.name === kernel.name) this.addParameters(declared, parameters.join(', '));
      else if (functions.some(({ name }) => name === declared.name)) {
        this.addParameters(declared, 'ks_state *ks');
        // A kernel cannot take a private pointer, and a bare `inline` function has no body once it is too large to inline.
        if (declared.kernelAt !== undefined) this.makeHelper(declared, declared.kernelAt);
        this.allowEffects(declared);
        for (let at = declared.first; at < declared.at; at++)
          if (dropped.includes(tokenAt(unit, at).text)) this.replace(at, '');
      }
    }
    for (const { name, operands, last } of calls)
      if (unit.functions.has(name)) this.replace(last, operands.length > 0 ? ', ks)' : 'ks)');
    if (kernel.bodyAt !== undefined) this.append(kernel.bodyAt, `\n${opening}\n`);
  }

  /** Calls of a `const` or `pure` function may be merged, and what it does to the state be lost. */
  private allowEffects({ first, last, bodyAt = last }: FunctionNode): void {
    for (let at = first + 1; at < bodyAt; at++)
      if (/^[(,](__)?(const|pure)(__)?[,)]$/.test([-1, 0, 1].map((i) => this.textAt(at + i)).join('')))
        this.replace(at, 'unused');
  }

  private makeHelper({ first, last, bodyAt = last }: FunctionNode, kernelAt: number): void {
    this.replace(kernelAt, '');
    for (let at = first; at < bodyAt; at++) {
      if (!KERNEL_ATTRIBUTE.test(this.textAt(at))) continue;
      this.replace(at, 'unused');
      let depth = 0;
      do {
        const { text } = tokenAt(this.reach.unit, ++at);
        depth += Number(text === '(') - Number(text === ')');
        this.replace(at, '');
      } while (depth > 0);
    }
  }

  private addParameters({ parameters, parametersEnd }: FunctionNode, added: string): void {
    if (parameters.length === 0)
      this.replace(parametersEnd - 1, tokenAt(this.reach.unit, parametersEnd - 1).text === 'void' ? '' : '(');
    this.replace(parametersEnd, `${parameters.length > 0 ? ', ' : ''}${added})`);
  }

  toString(): string {
    const opening = new Map<number, string>();
    const closing = new Map<number, string>();
    for (const { first, last, before, after } of this.wraps.toSorted((a, b) => a.last - a.first - (b.last - b.first))) {
      opening.set(first, before + (opening.get(first) ?? ''));
      closing.set(last, (closing.get(last) ?? '') + after);
    }
    const pieces = this.reach.unit.tokens.map(({ text, pragmas = [] }, at) => {
      // Hints such as `unroll` would no longer stand before their loop.
      const kept = pragmas
        .filter((pragma) => /^(OPENCL|pack)\b/.test(pragma))
        .map((pragma) => `\n#pragma ${pragma}\n`)
        .join('');
      if (this.dropped.has(at)) return kept;
      return `${kept}${opening.get(at) ?? ''}${this.textAt(at)}${closing.get(at) ?? ''}${text === ';' || text === '}' ? '\n' : ' '}`;
    });
    return [sizeTypeMacros(this.reach.unit), ...this.macros, ...pieces].join('');
  }
}
