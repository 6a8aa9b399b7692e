import type { Carrier } from '../analysis/flow.js';
import type { Reach } from '../analysis/reach.js';
import { descendants, type Expression, type Extent } from '../syntax/tree.js';
import { Handles } from './handles.js';
import type { Fault, Site } from './log.js';
import { Rewriter } from './rewriter.js';

/** An instrumented kernel in the making: its sites, and the device functions that they call. */
export class Checks {
  readonly rewriter: Rewriter;
  readonly handles: Handles;
  readonly sites: Site[] = [];
  /** Statements for the top of the kernel. */
  readonly opening = new Set<string>();
  /** Those that the device functions need. */
  readonly extensions = new Set<string>();
  /** For a variable, the site that tallies its wrap-arounds. */
  readonly tallies = new Map<Carrier, number>();
  private readonly functions = new Map<string, string>();
  private readonly fixed = new Set<Extent>();

  constructor(readonly reach: Reach) {
    this.rewriter = new Rewriter(reach);
    this.handles = new Handles(this.rewriter);
    for (const { space, initializer, type } of reach.unit.variables)
      if (initializer && (space === 'constant' || type.kind === 'sampler'))
        for (const node of descendants(initializer)) this.fixed.add(node);
  }

  /** Whether the compiler has to be able to fold it. */
  isConstant(node: Expression): boolean {
    return node.value !== undefined || this.fixed.has(node);
  }

  /** Adds a site for each fault, numbered in a row, and gives the first number. */
  addSites(node: Extent, faults: Fault[], details: Partial<Site> = {}): number {
    const first = this.sites.length;
    for (const fault of faults)
      this.sites.push({ fault, place: this.reach.place(node), text: this.reach.quote(node), ...details });
    return first;
  }

  /** The kernel's parameter that a pointer or image stands for, if it is always the same one. */
  argumentBehind(address: Expression): string | undefined {
    const [root, other] = this.reach.origins(address).roots;
    return root?.parameter && !other ? root.name : undefined;
  }

  /** Declares a device function unless it exists, and gives its name. What `write` declares comes before it. */
  declare(parts: (string | number)[], returns: string, parameters: string, write: () => string): string {
    return this.declareStateless(parts, returns, `ks_state *ks, ${parameters}`, write);
  }

  /** The state can stay in registers only while no function that is left uninlined takes it. */
  declareStateless(parts: (string | number)[], returns: string, parameters: string, write: () => string): string {
    const name = `ks_${parts.join('_')}`;
    if (!this.functions.has(name))
      this.functions.set(name, `${this.rewriter.linkage}${returns} ${name}(${parameters}) {\n${write()}\n}\n`);
    return name;
  }

  get deviceFunctions(): string {
    const pragmas = [...this.extensions].map((name) => `#pragma OPENCL EXTENSION ${name} : enable\n`);
    return [...pragmas, ...this.functions.values()].join('');
  }
}
