/** Holds each access to the buffer or array that its pointer came from, and diverts those that leave it. */
import { modeOf, type Access } from '../analysis/accesses.js';
import { hasEffects } from '../analysis/effects.js';
import type { AddressSpace, CType } from '../facts.js';
import { vectorTransfer } from '../syntax/builtins.js';
import { bare, spaceOfRoot, variableOf, type Call, type Expression, type Variable } from '../syntax/tree.js';
import { bytesOf, isArithmetic, SCALAR_BYTES, spell, targetOf } from '../syntax/types.js';
import type { Checks } from './checks.js';
import { SPARE_BYTES, type Region } from './log.js';

const SPARES: Record<AddressSpace, string> = {
  global: '(global char *)ks->log',
  constant: '(constant char *)&ks_spare_constant',
  local: 'ks->spare_local',
  private: 'ks->spare_private',
};

/** A bare pointer is private in OpenCL C 1.2 and generic later, as the user's own are. */
export const qualifier = (space: AddressSpace): string => (space === 'private' ? '' : `${space} `);
const boundsOf = (name: string, bytes = `sizeof(${name})`): [string, string] => [`(ulong)(size_t)${name}`, bytes];

function elementBytes(type: CType): number {
  const target = targetOf(type);
  return target ? elementBytes(target) : (bytesOf(type) ?? 1);
}

/** Whether the path to an object passes through a packed struct, whose members have no aligned address. */
export function isPacked(object: Expression): boolean {
  const node = bare(object);
  if (node.kind !== 'member' && node.kind !== 'index') return false;
  const holder = targetOf(node.base.type) ?? node.base.type;
  return (node.kind === 'member' && holder.kind === 'struct' && holder.packed === true) || isPacked(node.base);
}

/** The start of a call that takes a pointer as its last argument, and gives back one that is safe to use. */
interface Guard {
  space: AddressSpace;
  call: string;
}

/**
 * Statements to run at each guarded access to an address space. They can use `site`, `region`, its `base`, the `bytes`
 * asked for at `p`, and `held`: the pointer that will be used, which is another than `p` where the access is diverted.
 */
export type AccessObserver = (space: AddressSpace) => string;

export class MemoryChecks {
  /** By the numbers of their regions. */
  readonly roots: Variable[] = [];
  /** The accesses that are guarded, by their sites. */
  readonly guarded = new Map<number, Access>();
  /** Roots whose bounds have to be kept in the state, since they are out of scope where they are accessed. */
  private readonly registered = new Set<Variable>();

  constructor(
    private readonly checks: Checks,
    private readonly observer?: AccessObserver,
  ) {
    for (const access of checks.reach.accesses) {
      if (access.node.kind === 'call') this.checkCall(access, access.node);
      else this.checkObject(access);
    }
    for (const node of checks.reach.nodes) {
      if (node.kind === 'index') this.checkIndex(node, node.base, node.index);
      if (node.kind !== 'declaration') continue;
      const statements = node.variables
        .filter((variable) => this.registered.has(variable))
        .map((variable) => this.registration(variable));
      if (statements.length > 0 && node.parent?.kind === 'block')
        checks.rewriter.append(node.last, statements.join(' '));
    }
    for (const root of this.registered) if (root.parameter) checks.opening.add(this.registration(root));
  }

  get regions(): Region[] {
    return this.roots.map(({ name, parameter, type }) => ({
      name,
      isArgument: parameter !== undefined,
      elementBytes: elementBytes(type),
    }));
  }

  /** It stands after the user's code, where every array at file scope is declared. Until it is registered, a region takes any address. */
  get startFunction(): string {
    const statements = this.roots.map((root, id) =>
      root.owner ? `ks->base[${id}] = 0; ks->size[${id}] = ULONG_MAX;` : this.registration(root),
    );
    return `void ks_start(ks_state *ks) {\n${statements.join('\n')}\n}\n`;
  }

  private idOf(root: Variable): number {
    if (!this.roots.includes(root)) this.roots.push(root);
    return this.roots.indexOf(root);
  }

  private registration(root: Variable): string {
    const [base, size] = boundsOf(
      this.checks.reach.nameInCopy(root.name),
      root.parameter && `ks_bytes_${root.parameter.index}`,
    );
    return `ks->base[${this.idOf(root)}] = ${base}; ks->size[${this.idOf(root)}] = ${size};`;
  }

  private withinFunction(space: AddressSpace): string {
    const pointer = `${qualifier(space)}char *`;
    if (space === 'local')
      this.checks.opening.add('local long16 ks_spare_local[1]; ks->spare_local = (local char *)ks_spare_local;');
    const parameters = `uint site, ulong bytes, ulong alignment, uint region, ulong base, ulong size, ${pointer}p`;
    const within = this.checks.declare(
      ['within', space],
      pointer,
      parameters,
      () => `
  ulong address = (ulong)(size_t)p, offset = address - base;
  if (bytes > size || offset > size - bytes) ks_report(ks, site, offset, size, upsample((uint)bytes, region));
  else if (address & (alignment - 1)) ks_report(ks, site + 1, offset, alignment, region);
  else return p;
  ks->diverted = 1;
  if (bytes > ${SPARE_BYTES}) return p - offset;
  ${pointer}spare = ${SPARES[space]};
  ${space === 'constant' ? '' : 'for (uint i = 0; i < bytes; i++) spare[i] = 0;'}
  return spare;`,
    );
    const { observer } = this;
    if (!observer) return within;
    return this.checks.declare(
      ['observed', space],
      pointer,
      parameters,
      () => `
  ${pointer}held = ${within}(ks, site, bytes, alignment, region, base, size, p);
  ${observer(space)}
  return held;`,
    );
  }

  /** For a pointer that may come from several roots, the nearest one counts. */
  private amongFunction(space: AddressSpace, roots: Variable[]): string {
    const ids = roots.map((root) => this.idOf(root));
    const pointer = `${qualifier(space)}char *`;
    const consider = (id: number): string => `
  offset = (ulong)(size_t)p - ks->base[${id}];
  gap = offset < ks->size[${id}] ? 0 : min(-offset, offset - ks->size[${id}] + 1);
  if (gap < least) { least = gap; region = ${id}; base = ks->base[${id}]; size = ks->size[${id}]; }`;
    for (const root of roots) this.registered.add(root);
    return this.checks.declare(
      ['among', ...ids],
      pointer,
      `uint site, ulong bytes, ulong alignment, ${pointer}p`,
      () =>
        ids.length === 1
          ? `
  return ${this.withinFunction(space)}(ks, site, bytes, alignment, ${ids[0]}, ks->base[${ids[0]}], ks->size[${ids[0]}], p);`
          : `
  ulong offset, gap, least = ULONG_MAX, base = 0, size = 0;
  uint region = 0;${ids.map(consider).join('')}
  return ${this.withinFunction(space)}(ks, site, bytes, alignment, region, base, size, p);`,
    );
  }

  /** An observer must see all accesses. A pointer of unknown origin can only lead into what the kernel has in its space. */
  private rootsOf(address: Expression): Variable[] {
    const { reach } = this.checks;
    const { roots, open } = reach.origins(address);
    if (!open) return [...roots];
    const space = address.type.kind === 'pointer' ? address.type.space : undefined;
    if (!this.observer || (space !== 'global' && space !== 'local')) return [];
    return reach.unit.variables
      .filter(({ owner, type }) => type.kind !== 'pointer' && (owner ?? reach.kernel) === reach.kernel)
      .concat(reach.kernel.parameters)
      .filter((each) => spaceOfRoot(each) === space);
  }

  private guard(access: Access, type: string, bytes: string, alignment: number): Guard | undefined {
    const { address, mode, node } = access;
    const roots = this.rootsOf(address);
    const [root] = roots;
    if (!root) return undefined;
    const space = spaceOfRoot(root);
    if (
      roots.some(
        (each) => !targetOf(each.type) || spaceOfRoot(each) !== space || (!each.owner && each.space === 'private'),
      )
    )
      return undefined;
    const site = this.checks.addSites(node, [mode === 'read' ? 'read' : 'write', 'misaligned'], { type });
    this.guarded.set(site, access);
    const common = `ks, ${site}, ${bytes}, ${alignment}`;
    if (variableOf(address) !== root || root.parameter)
      return { space, call: `${this.amongFunction(space, roots)}(${common}, ` };
    return {
      space,
      call: `${this.withinFunction(space)}(${common}, ${this.idOf(root)}, ${boundsOf(this.checks.reach.nameInCopy(root.name)).join(', ')}, `,
    };
  }

  private checkObject(access: Access): void {
    const { node } = access;
    const { type } = node;
    const isSpellable = isArithmetic(type) || (type.kind === 'struct' && type.spelling);
    if (!isSpellable) return;
    if (isPacked(node)) {
      this.checkPacked(access);
      return;
    }
    const alignment = type === access.type ? (bytesOf(type) ?? 1) : 1;
    const guard = this.guard(access, spell(type), `sizeof(${spell(type)})`, alignment);
    const space = guard && qualifier(guard.space);
    if (guard) this.checks.rewriter.wrap(node, `(*(${space}${spell(type)} *)${guard.call}(${space}char *)&(`, ')))');
  }

  /** It is reached through a packed struct of our own, so that the compiler assumes no alignment either. */
  private checkPacked(access: Access): void {
    const { node } = access;
    const { rewriter } = this.checks;
    const type = spell(node.type);
    const guard =
      isArithmetic(node.type) && node.type.scalar !== 'half' && this.guard(access, type, `sizeof(${type})`, 1);
    if (!guard) return;
    const space = qualifier(guard.space);
    rewriter.macros.add(`typedef struct __attribute__((packed)) { ${type} value; } ks_packed_${type};\n`);
    rewriter.wrap(node, `((${space}ks_packed_${type} *)${guard.call}(${space}char *)&(`, ')))->value');
  }

  private checkCall(access: Access, call: Call): void {
    const { address, type } = access;
    const { rewriter } = this.checks;
    if (!isArithmetic(type)) return;
    if (call.name.startsWith('async_')) {
      this.checkCopy(access, call);
      return;
    }
    if (/^atomic_(fetch|load|store|init|exchange|compare|flag)/.test(call.name)) return;
    const element = SCALAR_BYTES[type.scalar];
    const transfer = vectorTransfer(call.name);
    const guard = this.guard(
      access,
      spell(type),
      String(transfer ? element * transfer.length : bytesOf(type)),
      element,
    );
    const offset = call.operands.at(-2);
    if (!guard) return;
    const space = qualifier(guard.space);
    if (!transfer || !offset) {
      rewriter.wrap(address, `(${space}${spell(type)} *)${guard.call}(${space}char *)(`, '))');
      return;
    }
    // The offset moves into the pointer, so that one guard sees both.
    rewriter.wrap(
      { first: offset.first, last: address.last },
      `0, (${space}${type.scalar} *)${guard.call}(size_t)(`,
      '))',
    );
    rewriter.replace(offset.last + 1, `) * ${element * transfer.stride} + (${space}char *)(`);
  }

  /** A copy that does not fit is given a count of 0, alike for the whole work-group. */
  private checkCopy(access: Access, call: Call): void {
    const { reach, rewriter } = this.checks;
    const { address, type } = access;
    const [, , count, stride] = call.operands;
    if (!count || !stride) return;
    const isStrided =
      call.name.includes('strided') && !this.rootsOf(address).some((each) => spaceOfRoot(each) === 'local');
    if ([address, count, ...(isStrided ? [stride] : [])].some((each) => hasEffects(each, reach))) return;
    const [elements, bytes] = [`(${reach.textOf(count)})`, String(bytesOf(type))];
    const guard = this.guard(access, spell(type), isStrided ? bytes : `${elements} * ${bytes}`, 1);
    if (!guard) return;
    const guarded = (offset = '') =>
      `${guard.call}(${qualifier(guard.space)}char *)((${reach.textOf(address)})${offset}))`;
    const look = isStrided
      ? `({ for (size_t ks_i = 0; ks_i < ${elements} && !ks->diverted; ks_i++) ${guarded(` + ks_i * (${reach.textOf(stride)})`)}; })`
      : guarded();
    rewriter.wrap(count, `(ks->diverted = 0, ${look}, ks->diverted ? 0 : (`, '))');
  }

  /** Rows and struct members have no region of their own: an index that passes one lands in its neighbour. */
  private checkIndex(node: Expression, base: Expression, index: Expression): void {
    const { type } = base;
    if (type.kind !== 'array' || (type.length ?? 0) < 2 || variableOf(base) || modeOf(node) === 'address') return;
    const row = bare(base);
    // `tile[0][i]` is a known way to walk over all rows.
    if (row.kind === 'index' && row.index.value === 0n) return;
    const name = this.checks.declare(
      ['index'],
      'long',
      'uint site, long length, long index',
      () => `
  if (index >= 0 && index < length) return index;
  ks_report(ks, site, index, length, 0);
  return 0;`,
    );
    this.checks.rewriter.wrap(index, `${name}(ks, ${this.checks.addSites(node, ['index'])}, ${type.length}, (`, '))');
  }
}
