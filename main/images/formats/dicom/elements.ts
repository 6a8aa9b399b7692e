/** Finds the data elements of a DICOM file that describe its picture. */
import type { Input } from '../../input.js';
import { damaged, unsupported } from '../../refusal.js';

export const PREAMBLE_BYTES = 128;

export const isDicom = (head: string): boolean => head.startsWith('DICM', PREAMBLE_BYTES);

const Tag = {
  TransferSyntax: 0x00020010,
  SOPInstanceUID: 0x00080018,
  Modality: 0x00080060,
  SeriesDescription: 0x0008103e,
  SpacingBetweenSlices: 0x00180088,
  FrameTime: 0x00181063,
  FrameTimeVector: 0x00181065,
  SeriesInstanceUID: 0x0020000e,
  SeriesNumber: 0x00200011,
  AcquisitionNumber: 0x00200012,
  InstanceNumber: 0x00200013,
  ImagePositionPatient: 0x00200032,
  ImageOrientationPatient: 0x00200037,
  TemporalPositionIdentifier: 0x00200100,
  PlanePosition: 0x00209113,
  PlaneOrientation: 0x00209116,
  SamplesPerPixel: 0x00280002,
  PhotometricInterpretation: 0x00280004,
  PlanarConfiguration: 0x00280006,
  NumberOfFrames: 0x00280008,
  Rows: 0x00280010,
  Columns: 0x00280011,
  PixelSpacing: 0x00280030,
  BitsAllocated: 0x00280100,
  BitsStored: 0x00280101,
  PixelRepresentation: 0x00280103,
  RescaleIntercept: 0x00281052,
  RescaleSlope: 0x00281053,
  RescaleType: 0x00281054,
  PixelMeasures: 0x00289110,
  PixelValueTransformation: 0x00289145,
  Units: 0x00541001,
  DoseUnits: 0x30040002,
  GridFrameOffsetVector: 0x3004000c,
  DoseGridScaling: 0x3004000e,
  SharedFunctionalGroups: 0x52009229,
  PerFrameFunctionalGroups: 0x52009230,
  PixelData: 0x7fe00010,
};
type TagName = keyof typeof Tag;

const DELIMITER_GROUP = 0xfffe;
const ITEM = 0xfffee000;
const UNDEFINED_LENGTH = 0xffffffff;
const MAX_NESTING = 64;
/** Value representations whose length takes four bytes. */
const LONG = /^(O[BDFLVW]|S[QV]|U[CNRTV])$/;

interface Syntax {
  explicit: boolean;
  bigEndian?: boolean;
  runLength?: boolean;
}

const IMPLICIT: Syntax = { explicit: false };
const EXPLICIT: Syntax = { explicit: true };
const SYNTAXES = new Map([
  ['1.2.840.10008.1.2', IMPLICIT],
  ['1.2.840.10008.1.2.1', EXPLICIT],
  ['1.2.840.10008.1.2.2', { explicit: true, bigEndian: true }],
  ['1.2.840.10008.1.2.5', { explicit: true, runLength: true }],
]);

interface Element {
  tag: number;
  representation: string;
  /** Of its value. */
  offset: number;
  length: number;
}

function readElement(input: Input, at: number, { explicit, bigEndian }: Syntax): Element {
  const integer = (bytes: Buffer) => (bigEndian ? bytes : bytes.reverse()).readUIntBE(0, bytes.length);
  const head = input.read(at, 8);
  const group = integer(head.subarray(0, 2));
  const tag = group * 0x10000 + integer(head.subarray(2, 4));
  if (!explicit || group === DELIMITER_GROUP) {
    return { tag, representation: '', offset: at + 8, length: integer(head.subarray(4)) };
  }
  const representation = head.toString('latin1', 4, 6);
  return LONG.test(representation)
    ? { tag, representation, offset: at + 12, length: integer(input.read(at + 8, 4)) }
    : { tag, representation, offset: at + 8, length: integer(head.subarray(6)) };
}

/** A sequence that its writer did not know is in the implicit syntax. */
const syntaxInside = ({ representation }: Element, outer: Syntax) => (representation === 'UN' ? IMPLICIT : outer);

/** The items of a sequence, or the elements of an item. One of undefined length ends at its delimiter. */
function childrenOf(input: Input, parent: Element, outer: Syntax, depth = 0): { children: Element[]; end: number } {
  if (depth > MAX_NESTING) damaged('its sequences nest too deeply');
  const syntax = syntaxInside(parent, outer);
  const children: Element[] = [];
  let at = parent.offset;
  while (at !== input.size && (parent.length === UNDEFINED_LENGTH || at < parent.offset + parent.length)) {
    const child = readElement(input, at, syntax);
    if (child.tag > ITEM) return { children, end: child.offset };
    children.push(child);
    at = endOf(input, child, syntax, depth + 1);
  }
  return { children, end: at };
}

function endOf(input: Input, element: Element, syntax: Syntax, depth = 0): number {
  if (element.length !== UNDEFINED_LENGTH) return element.offset + element.length;
  return childrenOf(input, element, syntax, depth).end;
}

function findElements(input: Input): { syntax: Syntax; elements: Element[]; pixels: Element } {
  const elements: Element[] = [];
  let at = PREAMBLE_BYTES + 4;
  while (input.read(at, 2).readUInt16LE() === 2) {
    elements.push(readElement(input, at, EXPLICIT));
    at = endOf(input, elements.at(-1)!, EXPLICIT);
  }
  const uid = new DataSet(input, EXPLICIT, elements).text('TransferSyntax');
  const syntax = SYNTAXES.get(uid) ?? unsupported(`DICOM transfer syntax ${JSON.stringify(uid)}`);
  while (at !== input.size) {
    const element = readElement(input, at, syntax);
    elements.push(element);
    if (element.tag === Tag.PixelData) return { syntax, elements, pixels: element };
    at = endOf(input, element, syntax);
  }
  unsupported('a DICOM file without integer pixel data');
}

export function openDicom(input: Input): { set: DataSet; pixels: Element } {
  const { syntax, elements, pixels } = input.index('elements', () => findElements(input));
  return { set: new DataSet(input, syntax, elements), pixels };
}

export class DataSet {
  constructor(
    readonly input: Input,
    readonly syntax: Syntax,
    private readonly elements: Element[],
  ) {}

  private element(name: TagName): Element | undefined {
    return this.elements.findLast(({ tag }) => tag === Tag[name]);
  }

  private items(sequence: Element): Element[] {
    return this.input.index(
      `items at ${sequence.offset}`,
      () => childrenOf(this.input, sequence, this.syntax).children,
    );
  }

  item(name: TagName, index = 0): DataSet | undefined {
    const sequence = this.element(name);
    const item = sequence && this.items(sequence)[index];
    if (!item) return undefined;
    const syntax = syntaxInside(sequence, this.syntax);
    return new DataSet(this.input, syntax, childrenOf(this.input, item, syntax).children);
  }

  /** An enhanced file states these for each frame, or once for all. An older one has them at its top level. */
  functionalGroup(name: TagName, frame: number): DataSet {
    const own = this.item('PerFrameFunctionalGroups', frame)?.item(name);
    return own ?? this.item('SharedFunctionalGroups')?.item(name) ?? this;
  }

  private value(name: TagName): Buffer | undefined {
    const element = this.element(name);
    return element?.length ? this.input.read(element.offset, element.length) : undefined;
  }

  text(name: TagName): string {
    return this.value(name)?.toString('latin1').replaceAll('\0', '').trim() ?? '';
  }

  has(name: TagName): boolean {
    return Boolean(this.element(name)?.length);
  }

  /** Of an element that holds them as text. Empty where it is absent, or holds anything else. */
  numbers(name: TagName): number[] {
    const values = this.text(name).split('\\').map(parseFloat);
    return values.every(Number.isFinite) ? values : [];
  }

  /** Without a fallback, the element is required. */
  short(name: TagName, fallback?: number): number {
    const bytes = this.value(name);
    if (!bytes) return fallback ?? damaged(`it has no ${name}`);
    return this.syntax.bigEndian ? bytes.readUInt16BE() : bytes.readUInt16LE();
  }

  /** Compressed pixel data is a list of items: a table of offsets, then the frames. */
  frame(index: number): Buffer {
    const item = this.items(this.element('PixelData')!)[index + 1];
    return item?.tag === ITEM ? this.input.read(item.offset, item.length) : damaged(`frame ${index} is missing`);
  }
}
