/** Makes the user's names and text safe to stand in a program. */

/** One list serves the three languages, so that their programs name things alike. */
const RESERVED = new Set(
  `alignas alignof and and_eq asm auto bitand bitor bool break case catch char class compl concept const consteval
  constexpr constinit const_cast continue co_await co_return co_yield decltype default delete do double dynamic_cast
  else enum explicit export extern false float for friend goto if inline int long mutable namespace new noexcept not
  not_eq nullptr operator or or_eq private protected public register reinterpret_cast requires restrict return short
  signed sizeof static static_assert static_cast struct switch template this thread_local throw true try typedef typeid
  typename typeof union unsigned using virtual void volatile while xor xor_eq
  False None True as assert async await def del elif except finally from global import in is lambda nonlocal pass raise
  with yield abs min max range len math np cl sys cv std main argc argv
  ceil floor round exp log sqrt sin cos pow fabs fmin fmax llabs free errno stdin stdout stderr linux unix i386
  NULL BUFSIZ INFINITY NAN KernelArg
  device queue kernel definitions global_size local_size global_offset repeat i`.split(/\s+/),
);

/** What the system's headers may have taken, as types or macros. */
const TAKEN_BY_HEADERS =
  /_t$|^cl[_A-Z]|^(CL|CV|M|FP|FLT|DBL|SEEK|EXIT|CLOCK|PTHREAD|LC|MATH|HUGE|SIG|SCHED)_|_(MAX|MIN|ENDIAN|NONE)$|^(E[A-Z2]+|SNAN\w*|W[A-Z]{5,}|math_errhandling)$/;

/** The identifiers of one function, or of a whole file. */
export class Names {
  private readonly own = new Set<string>();
  private readonly inner: Names[] = [];

  constructor(
    private readonly isSupport: (name: string) => boolean,
    private readonly outer?: Names,
  ) {}

  enter(): Names {
    const names = new Names(this.isSupport, this);
    this.inner.push(names);
    return names;
  }

  claim(wanted: string): string {
    const plain = wanted.replace(/\W+/g, '_').replace(/^[_\d]+|_+$/g, '') || 'value';
    const isReserved = RESERVED.has(plain) || this.isSupport(plain) || TAKEN_BY_HEADERS.test(plain);
    const stem = isReserved ? `my_${plain.toLowerCase().replace(/_t$/, '')}` : plain;
    let name = stem;
    for (let count = 2; this.isTaken(name); count++) name = `${stem}_${count}`;
    this.own.add(name);
    return name;
  }

  /** C hands `dst` to its caller through `dst_out`. */
  private isTaken(name: string): boolean {
    const forms = [name, `${name}_out`, name.replace(/_out$/, '')];
    return forms.some((form) => this.own.has(form)) || [this.outer, ...this.inner].some((each) => each?.own.has(name));
  }
}

/** The files of one folder, on a file system that may ignore case. */
export class FileNames {
  private readonly taken = new Set<string>();

  claim(wanted: string, ending: string): string {
    const plain = wanted
      .replace(/[^\p{L}\d_.-]/gu, '_')
      .replace(/^[.-]|^(?=(con|prn|aux|nul|com\d|lpt\d)(\.|$))/i, '_');
    const stem = Array.from(plain).slice(0, 60).join('');
    let name = stem + ending;
    for (let count = 2; this.taken.has(name.toLowerCase()); count++) name = `${stem}_${count}${ending}`;
    this.taken.add(name.toLowerCase());
    return name;
  }
}

const LONGEST_REMARK = 90;

/** For a line comment. In C a backslash, or the trigraph for one, would pull the next line into it. */
export function remark(text: string): string {
  const characters = Array.from(
    text
      .replace(/[\s\p{C}]+/gu, ' ')
      .replaceAll('\\', '/')
      .replace(/\?(?=\?)/g, '? '),
  );
  return characters.slice(0, LONGEST_REMARK).join('').trim() + (characters.length > LONGEST_REMARK ? ' ...' : '');
}

export function cString(text: string): string {
  const escape = (character: string) =>
    /["\\?]/.test(character)
      ? `\\${character}`
      : Array.from(Buffer.from(character), (byte) => `\\${byte.toString(8).padStart(3, '0')}`).join('');
  return `"${text.replace(/[^ -~]|["\\]|(?<=\?)\?/gu, escape)}"`;
}
