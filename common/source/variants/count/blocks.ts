/** Cuts a kernel into blocks that run from start to end, and numbers what happens in them in the order of evaluation. */
import { groupBy } from '../../../maps.js';
import type { Access } from '../../analysis/accesses.js';
import { readsMemory } from '../../analysis/effects.js';
import { arithmeticOf, type Arithmetic } from '../../analysis/operations.js';
import type { ImageUse } from '../../analysis/reach.js';
import {
  childrenOf,
  descendants,
  isExpression,
  type Call,
  type Expression,
  type FunctionNode,
  type Node,
  type NodeOf,
  type Statement,
} from '../../syntax/tree.js';
import type { Checks } from '../checks.js';
import { piecesOf, surround, type Piece } from '../statements.js';
import { recordAddress, sharedSpaceOf, type SharedSpace } from './addresses.js';

export interface Block {
  index: number;
  event: number;
  pieces: Node[];
  arithmetic: (Arithmetic & { node: Expression })[];
  accesses: { event: number; access: Access; space: SharedSpace }[];
  images: ImageUse[];
}

/** Lanes that have parted meet again if the one with the lowest event always goes first. */
export interface CountedEvent {
  owner: FunctionNode;
  /** What follows happens inside it, until an event of the same owner or of one of its callers. */
  call?: Call;
}

export const counting = ({ index, event }: Block): string => `ks_count(ks, ${index}, ${event})`;

/** A comparison or two cost less than counting them apart. */
const isWorthCounting = (arm: Expression): boolean =>
  descendants(arm).some(
    (node) => node.kind === 'call' || readsMemory(node) || (isExpression(node) && arithmeticOf(node)?.slow),
  );

export class Blocks {
  /** The first is the kernel's entry, which the caller has to count. */
  readonly all: Block[] = [];
  readonly events: CountedEvent[] = [];
  private readonly pieces: Map<Node, Piece>;
  private readonly accesses: Map<Node, Access[]>;
  private readonly images: Map<Node, ImageUse>;
  private owner: FunctionNode;

  constructor(private readonly checks: Checks) {
    const { reach } = checks;
    this.pieces = new Map(piecesOf(reach).map((piece) => [piece.node, piece]));
    this.accesses = groupBy(reach.accesses, ({ node }) => node);
    this.images = new Map(reach.imageUses.map((use) => [use.call, use]));
    this.owner = reach.kernel;
    for (const owner of reach.functions) {
      this.owner = owner;
      this.statement(owner.body, owner === reach.kernel ? this.open() : undefined);
    }
  }

  private event(call?: Call): number {
    return this.events.push({ owner: this.owner, call }) - 1;
  }

  private open(): Block {
    const block = { index: this.all.length, event: this.event(), pieces: [], arithmetic: [], accesses: [], images: [] };
    this.all.push(block);
    return block;
  }

  /** `open` is a block that runs exactly as often as what comes next. So is the one that is given back. */
  private statement(node: Statement | undefined, open?: Block): Block | undefined {
    switch (node?.kind) {
      case undefined:
        return open;
      case 'block':
        return node.statements.reduce((block, each) => this.statement(each, block), open);
      case 'declaration':
        return this.piece(node, open);
      case 'expression':
        return this.piece(node.operand, open);
      case 'if':
        this.piece(node.condition, open);
        this.statement(node.then);
        this.statement(node.otherwise);
        break;
      case 'switch':
        this.piece(node.condition, open);
        this.statement(node.body);
        break;
      case 'loop':
        this.loop(node, open);
        break;
      case 'label':
        return this.statement(node.body);
      default:
        this.piece(node, open);
    }
    return undefined;
  }

  /** The head comes after the body, so that a lane which has finished its round waits for the others. */
  private loop({ start, body, step, condition }: NodeOf<'loop'>, open?: Block): void {
    this.statement(start, open);
    this.statement(body);
    this.piece(step);
    this.piece(condition);
    if (!step && !condition) this.checks.rewriter.replace(body.first - 1, `${counting(this.open())})`);
  }

  private piece(node: Node | undefined, open?: Block): Block | undefined {
    const piece = node && this.pieces.get(node);
    if (!piece) return open;
    const block = open ?? this.open();
    block.pieces.push(piece.node);
    this.evaluate(piece.node, block);
    if (!open) surround(this.checks.rewriter, piece, { before: [counting(block)] });
    return descendants(node).some(({ kind }) => kind === 'statements') ? undefined : block;
  }

  private arm(node: Expression, block: Block): void {
    if (!isWorthCounting(node)) {
      this.evaluate(node, block);
      return;
    }
    const own = this.open();
    this.evaluate(node, own);
    this.checks.rewriter.wrap(node, `(${counting(own)}, (`, '))');
  }

  private evaluate(node: Node | undefined, block: Block): void {
    if (!node || (isExpression(node) && this.checks.isConstant(node))) return;
    if (node.kind === 'conditional' && node.condition.type.kind !== 'vector') {
      this.evaluate(node.condition, block);
      this.arm(node.then, block);
      this.arm(node.otherwise, block);
    } else if (node.kind === 'binary' && /^(&&|\|\|)$/.test(node.operator) && node.type.kind !== 'vector') {
      this.evaluate(node.left, block);
      this.arm(node.right, block);
    } else {
      // Clang, on which every driver's compiler is built, takes the right of an assignment first.
      for (const child of node.kind === 'assign' ? [node.right, node.left] : childrenOf(node))
        this.evaluate(child, block);
    }
    if (isExpression(node)) this.list(node, block);
  }

  private list(node: Expression, block: Block): void {
    const { reach } = this.checks;
    if (node.kind === 'call' && reach.callees(node.name).length) {
      this.event(node);
      return;
    }
    const [arithmetic, image] = [arithmeticOf(node), this.images.get(node)];
    if (arithmetic) block.arithmetic.push({ ...arithmetic, node });
    if (image) block.images.push(image);
    for (const access of this.accesses.get(node) ?? []) {
      const space = sharedSpaceOf(access, reach);
      if (space && recordAddress(this.checks, access, space, this.events.length))
        block.accesses.push({ event: this.event(), access, space });
    }
  }
}
