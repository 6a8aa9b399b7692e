/** A kernel's indexing, restated in the sizes of its pictures, and what has been worked out from it so far. */
import type { OutputBinding } from '../../bindings/binding.js';
import type { Finding } from '../../findings/finding.js';
import type { Parameter } from '../../source/facts.js';
import { globalSize, parameterValue, type IndexedAccess, type Indexing } from '../../source/indexing/indexed-access.js';
import { constant, numberOf, symbol, type Polynomial } from '../../source/indexing/polynomial.js';
import { highestDimension, peekBinding } from '../infer.js';
import type { ImpliedFormat } from '../memory.js';
import { namesCount, namesPicture, namesTable, namesTally } from '../names.js';
import { isIntegerScalar, isMemory, kindOf } from '../signature.js';
import { withinSlice } from './depth.js';
import type { Extents, Sides } from './extents.js';
import type { Pixel } from './pixels.js';
import * as reading from './reading.js';
import { inferScalars, isOpen } from './scalars.js';
import { CHANNELS, hasSide } from './sizes.js';
import { followsGroups, followsPicture } from './tables.js';

export interface Geometry {
  /** In place of what names alone give. An empty text leaves the parameter unbound. */
  bindings: Map<string, string>;
  formats: Map<string, ImpliedFormat>;
  /** For an output of a volume's pass whose binding is stated without a size. */
  sizes?: Map<string, string>;
  /** Where it is not a work-item for each pixel, with the column in dimension 0. */
  global?: string;
  findings: Finding[];
}

export const samplesIn = ({ samples }: Pixel): Polynomial => (samples === 'own' ? CHANNELS : constant(samples));
export const ownSides = (name: string): Sides => [symbol(`width(${name})`), symbol(`height(${name})`)];

export class Survey {
  readonly geometry: Geometry = { bindings: new Map(), formats: new Map(), sizes: new Map(), findings: [] };
  readonly question: reading.Question;
  readonly input: Parameter | undefined;
  /** Those that the kernel makes and that are bound to `output`, each with its binding. */
  readonly outputs = new Map<Parameter, OutputBinding>();
  readonly pixels = new Map<string, Pixel>();
  /** With the launch's own sizes still in it. */
  readonly general: Indexing;
  /** Of a kernel for a volume, with the steps from slice to slice still in it. */
  readonly deep: Indexing;
  readonly counts: string[];
  readonly divisor: Polynomial | undefined;
  readonly isFlat: boolean;
  indexing: Indexing;
  /** Set where nobody has stated the input's layout. */
  open: { doubt?: string } | undefined;
  extents: Extents = new Map();
  rounding: 'up' | 'down' = 'up';

  constructor(asked: reading.Question, indexing: Indexing) {
    const { kernel } = asked;
    const isUsed = ({ name }: Parameter) => indexing.accesses.some(({ parameter }) => parameter === name);
    this.input = kernel.parameters.find((each) => each.name === asked.input && isUsed(each));
    for (const each of kernel.parameters.filter((one) => isMemory(one) && isUsed(one) && one !== this.input)) {
      const isTally = isOpen(asked.bindings, each.name) && each.usage.accumulates;
      const binding = peekBinding(isTally ? 'output' : asked.bindings.get(each.name)!.text);
      if (binding?.kind === 'output') this.outputs.set(each, binding);
    }
    const question = (this.question = this.withScalars(asked, indexing));
    this.counts = kernel.parameters
      .filter(({ name, type }) => isIntegerScalar(type) && namesCount(name) && !/pix/i.test(name))
      .map(({ name }) => name)
      .filter((name) => {
        const { origin, text } = question.bindings.get(name)!;
        return isOpen(question.bindings, name) || (origin === 'inferred' && text === 'width * height');
      });
    const names = reading.namesOf(question, indexing);
    // A count may be of pixels, of samples or of work-items, so a comparison with it says nothing of the layout.
    const limitNames = new Map(
      [...names].filter(([name]) => !this.counts.some((each) => parameterValue(each) === name)),
    );
    const general = reading.inSamples(question, reading.restate(indexing, names, limitNames));
    const inPlane = (each: Indexing) => (question.depth ? withinSlice(each) : each);
    this.general = inPlane(general);
    const first = this.input ?? [...this.outputs.keys()][0];
    const own = this.accessesOf(first, this.general);
    const sizes = reading.launchNames(question, { ...this.general, accesses: own });
    reading.statedGlobal(question).forEach((size, i) => size && hasSide(size) && sizes.set(globalSize(i), size));
    this.deep = reading.withFixedSides(question, reading.launchedOver(general, sizes));
    ({ indexing: this.indexing, divisor: this.divisor } = reading.unfolded(question, inPlane(this.deep), sizes));
    this.isFlat = highestDimension(kernel) === 0 && !this.divisor;
  }

  private withScalars(asked: reading.Question, indexing: Indexing): reading.Question {
    const buffers = [this.input ?? [], [...this.outputs.keys()]].flat().filter((each) => kindOf(each) === 'buffer');
    const isImageFirst = this.input && kindOf(this.input) === 'image';
    const pictures = isImageFirst ? [] : buffers.map(({ name }) => name);
    const found = inferScalars(asked.kernel, indexing, asked.bindings, pictures);
    const counter = reading.channelCounter(asked, indexing);
    if (counter && isOpen(asked.bindings, counter)) found.set(counter, `channels(${asked.input})`);
    const bindings = new Map(asked.bindings);
    for (const [name, text] of found) {
      this.geometry.bindings.set(name, text);
      bindings.set(name, { text, origin: 'inferred' });
    }
    return { ...asked, bindings };
  }

  accessesOf(memory: Parameter | undefined, { accesses } = this.indexing): IndexedAccess[] {
    return accesses.filter(({ parameter }) => parameter === memory?.name);
  }

  get writes(): IndexedAccess[] {
    return this.indexing.accesses.filter(({ mode }) => mode !== 'read');
  }

  get inputPixel(): Polynomial {
    return samplesIn(this.pixels.get(this.input?.name ?? '') ?? { samples: 1 });
  }

  isTable(output: Parameter): boolean {
    const { name, usage } = output;
    const { size } = this.outputs.get(output)!;
    if (size.length || kindOf(output) === 'image') return size.length === 1;
    const own = this.accessesOf(output, this.general);
    const reads = this.accessesOf(this.input, this.general);
    const isTally = usage.accumulates || namesTally(name) || namesTable(name);
    if (isTally && own.every(({ last }) => numberOf(last) !== undefined)) return true;
    if (own.some((access) => followsPicture(access, reads, this.general.splits))) return false;
    return isTally || own.some(followsGroups) || !(namesPicture(name) || /de?st/i.test(name));
  }
}
