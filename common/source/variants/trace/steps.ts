/** Has each piece of a kernel record that it runs, and what it sets. */
import { addTo } from '../../../maps.js';
import { modeOf, type Access } from '../../analysis/accesses.js';
import { hasEffects } from '../../analysis/effects.js';
import type { Reach } from '../../analysis/reach.js';
import { BARRIERS, isAtomic } from '../../syntax/builtins.js';
import {
  ancestors,
  descendants,
  isExpression,
  spaceOfRoot,
  tokenAt,
  type Expression,
  type FunctionNode,
  type Node,
  type Variable,
} from '../../syntax/tree.js';
import { INT, isArithmetic, scalar, spell, targetOf, type Arithmetic } from '../../syntax/types.js';
import type { MemoryChecks } from '../memory-checks.js';
import { isInsideExpression, piecesOf, surround, variablesAt, type Piece } from '../statements.js';
import { hasValue, numericType, type Marks } from './marks.js';
import { watchNumberOf } from './watches.js';

/** The longest chain of calls that leads to each function. OpenCL C has no recursion. */
export function depthsOf(reach: Reach): Map<FunctionNode, number> {
  const depths = new Map<FunctionNode, number>([[reach.kernel, 0]]);
  function depthOf(callee: FunctionNode): number {
    if (!depths.has(callee)) {
      depths.set(callee, 0);
      const callers = reach.callsOf(callee.name).map((call) => depthOf(reach.ownerOf(call)!));
      depths.set(callee, 1 + Math.max(...callers));
    }
    return depths.get(callee)!;
  }
  reach.functions.forEach(depthOf);
  return depths;
}

const calls = (nodes: Node[], test: (name: string) => boolean): boolean =>
  nodes.some((node) => node.kind === 'call' && test(node.name));

/** The parts of a node, where each is done before the next starts. */
function sequenceOf(node: Node): Expression[] {
  if (node.kind === 'declaration') return node.variables.flatMap(({ initializer }) => initializer ?? []);
  if (node.kind === 'conditional') return [node.condition, node.then, node.otherwise];
  return node.kind === 'binary' && [',', '&&', '||'].includes(node.operator) ? [node.left, node.right] : [];
}

export class StepRecorder {
  /** Local variables that are no arrays, whose regions follow those of the guards. */
  readonly sharedVariables: Variable[] = [];
  private readonly reach: Reach;
  private readonly writesAt = new Map<Node, Access[]>();
  private readonly guarded: Set<Access>;
  private readonly hasLocalMemory: boolean;
  /** Some `return` of a struct or a pointer writes to memory, which its caller has to settle. */
  private readonly leavesWrites: boolean;

  constructor(
    private readonly marks: Marks,
    private readonly memory: MemoryChecks,
    private readonly depths: Map<FunctionNode, number>,
  ) {
    const { reach, rewriter } = marks.checks;
    this.reach = reach;
    this.guarded = new Set(memory.guarded.values());
    this.hasLocalMemory = memory.roots.map(spaceOfRoot).includes('local');
    for (const access of reach.accesses) if (access.mode !== 'read') addTo(this.writesAt, access.node, access);
    this.leavesWrites = reach.functions.some(
      ({ returns, nodes }) =>
        !numericType(returns) && nodes.some((node) => node.kind === 'return' && this.stores(node)),
    );
    for (const access of this.guarded) this.recordAtomic(access);
    for (const node of reach.nodes) this.settleWithin(node);
    for (const node of reach.nodes) if (node.kind === 'declaration') node.variables.forEach((each) => this.clear(each));
    for (const piece of piecesOf(reach)) if (watchNumberOf(piece.node) === undefined) this.record(piece);
    for (const loop of reach.nodes) {
      if (loop.kind !== 'loop' || loop.condition?.value === 0n || isInsideExpression(loop)) continue;
      const round = marks.add({ kind: 'round', owner: reach.ownerOf(loop)!, loop });
      rewriter.wrap(loop.body, `{ ${loop.condition ? 'ks_event' : 'ks_step'}(ks, ${round}); `, ' }');
    }
  }

  private stores(node: Node): boolean {
    return descendants(node).some((each) => this.writesAt.get(each)?.some((write) => this.guarded.has(write)));
  }

  /** The calls that fill in the values of the writes so far. */
  private settling(depth: number | string): string[] {
    return ['ks_settle', ...(this.hasLocalMemory ? ['ks_settle_local'] : [])].map((name) => `${name}(ks, ${depth})`);
  }

  /** In `a[i] = 1, a[i] += 2` the first value is gone by the statement's end. */
  private settleWithin(node: Node): void {
    const { reach } = this;
    const parts = sequenceOf(node);
    const first = parts.slice(0, -1).findIndex((part) => this.stores(part));
    if (first < 0) return;
    const settling = this.settling(this.depths.get(reach.ownerOf(node)!)!).join(', ');
    for (const part of parts.slice(first + 1))
      if (
        part.kind !== 'list' &&
        (this.stores(part) || calls(descendants(part), (name) => reach.unit.functions.has(name)))
      )
        this.marks.checks.rewriter.wrap(part, `(${settling}, (`, '))');
  }

  /** Other work-items change the memory before and after an atomic, so only its operands and result tell what it did. */
  private recordAtomic({ node: call, type }: Access): void {
    if (call.kind !== 'call' || !isAtomic(call.name) || !isArithmetic(type)) return;
    const { marks } = this;
    const record = (kind: 'operand' | 'found', node: Node) =>
      marks.checks.rewriter.wrap(
        node,
        marks.opening({ kind, owner: this.reach.ownerOf(call)!, call, type }, type),
        ')',
      );
    for (const operand of call.operands.slice(1)) record('operand', operand);
    record('found', call);
  }

  /** The start of a call that settles a `return`'s writes, and gives back its last argument. */
  private settledResult(owner: FunctionNode, type: Arithmetic): string {
    const body = () => `  ${this.settling('depth').join('; ')};\n  return value;`;
    const name = this.marks.checks.declare(
      ['settled', spell(type)],
      spell(type),
      `uint depth, ${spell(type)} value`,
      body,
    );
    return `${name}(ks, ${this.depths.get(owner)}, `;
  }

  /** To hand an undefined value to a function lets the compiler drop the whole path. */
  private clear({ at, type, space, initializer }: Variable): void {
    const { rewriter } = this.marks.checks;
    if (initializer || space !== 'private' || ![',', ';'].includes(tokenAt(this.reach.unit, at + 1).text)) return;
    if (numericType(type) ?? type.kind === 'pointer') rewriter.append(at, '= 0');
    if (type.kind === 'struct') rewriter.append(at, '= {0}');
  }

  /** With true for those that are named as a target, and false for those that may be reached through a pointer. */
  private changesIn({ node: root }: Piece, nodes: Node[], writes: Access[]): Map<Variable, boolean> {
    const handedOut = nodes.flatMap((node) => (node.kind === 'call' ? node.operands : []));
    const addresses = [...writes.map(({ address }) => address), ...handedOut.filter(({ type }) => targetOf(type))];
    const reached = addresses.flatMap((address) => [...this.reach.origins(address).roots]);
    const changes = new Map(reached.filter(({ type }) => type.kind !== 'pointer').map((each) => [each, false]));
    if (root.kind === 'declaration') for (const each of root.variables) if (each.initializer) changes.set(each, true);
    for (const node of nodes)
      if (node.kind === 'name' && node.variable && ['write', 'update'].includes(modeOf(node)))
        changes.set(node.variable, true);
    return changes;
  }

  /** No guard sees a write to the caller's variable, so its target is read again. */
  private recordTarget({ owner }: Piece, nodes: Node[], [write, other]: Access[]): string[] {
    const changes = nodes.filter(({ kind }) => kind === 'assign' || kind === 'step');
    if (!write || other || this.guarded.has(write) || changes.length !== 1) return [];
    const { node, address } = write;
    const { type } = node;
    if (address.type.kind !== 'pointer' || !isArithmetic(type) || hasEffects(node, this.reach)) return [];
    const mark = { kind: 'target', owner, text: this.reach.quote(node), type } as const;
    const mayBeSkipped = ancestors(changes[0]!).some(
      (outer) => isExpression(outer) && !(outer.kind === 'binary' && outer.operator === ','),
    );
    return mayBeSkipped ? [] : [this.marks.record(mark, type, this.reach.textOf(node))];
  }

  private share(variable: Variable): string {
    if (!this.sharedVariables.includes(variable)) this.sharedVariables.push(variable);
    const region = this.memory.roots.length + this.sharedVariables.indexOf(variable);
    const name = this.reach.nameInCopy(variable.name);
    return `ks_share(ks, ${region}, (local char *)&${name}, sizeof(${name}))`;
  }

  private afterwards(piece: Piece, scope: Variable[], nodes: Node[]): string[] {
    const { marks, reach } = this;
    const { owner } = piece;
    const writes = nodes.flatMap((node) => this.writesAt.get(node) ?? []);
    const changes = [...this.changesIn(piece, nodes, writes)].filter(([variable]) => scope.includes(variable));
    const after: string[] = [];
    const callsHelper = calls(nodes, (name) => reach.unit.functions.has(name));
    if (callsHelper) after.push(`ks_event(ks, ${marks.add({ kind: 'end', owner })})`);
    if (writes.length || (callsHelper && this.leavesWrites)) after.push(...this.settling(this.depths.get(owner)!));
    for (const [variable, isSet] of changes) {
      if (variable.space === 'local' && hasValue(variable)) after.push(this.share(variable));
      after.push(...[marks.recordVariable(owner, variable, isSet) ?? []].flat());
    }
    return [...after, ...this.recordTarget(piece, nodes, writes)];
  }

  private record(piece: Piece): void {
    const { marks } = this;
    const { rewriter } = marks.checks;
    const { kind, node, owner } = piece;
    const nodes = descendants(node);
    const scope = variablesAt(owner, node).filter(hasValue);
    const awaitsCopies = calls(nodes, (name) => name === 'wait_group_events');
    const isBarrier = awaitsCopies || calls(nodes, (name) => BARRIERS.has(name));
    const before = [`ks_step(ks, ${marks.add({ kind: 'step', owner, piece, scope, isBarrier })})`];
    const after = kind === 'jump' ? [] : this.afterwards(piece, scope, nodes);
    if (awaitsCopies) after.push('ks_copied(ks)');
    if (isBarrier) after.push('ks->epoch++', 'ks->loads = 0', `ks_event(ks, ${marks.add({ kind: 'barrier', owner })})`);
    if (kind === 'condition' || kind === 'selector') {
      const type = kind === 'condition' ? INT : scalar('long');
      after.push(marks.record({ kind: 'outcome', owner, type }, type, 'ks->held'));
    }
    const type = numericType(owner.returns);
    if (node.kind === 'return' && node.operand && type) {
      rewriter.wrap(node.operand, `${marks.opening({ kind: 'result', owner, type }, type)}(`, '))');
      if (this.stores(node)) rewriter.wrap(node.operand, this.settledResult(owner, type), ')');
    }
    surround(rewriter, piece, { before, after, held: 'ks->held' });
  }
}
