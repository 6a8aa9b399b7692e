/** What the chain of directories and the first description say of all pages. Both grow with their number. */
import type { Input } from '../../input.js';
import { damaged, Refusal } from '../../refusal.js';
import { Directory, TiffFile } from './directory.js';
import { parseImageJ, type ImageJ } from './imagej.js';
import { readLayout, type Layout } from './layout.js';
import { isOme, omeParser, type Ome } from './ome.js';
import { parseShaped } from './shaped.js';
import { UNCOMPRESSED } from './tags.js';

export interface Survey {
  chain: number[];
  /** More than the chain has, where the others follow the first without directories. */
  pages: number;
  imageJ?: ImageJ;
  /** A description that cannot be understood still leaves the pages readable one by one. */
  ome?: Ome | Refusal;
}

/** ImageJ past 4 GiB, and tifffile on request, write one directory and put the other pages straight after the first. */
function statedPages(directory: Directory, description: string, imageJ?: ImageJ): number {
  if (imageJ) return parseInt(imageJ.get('images') ?? '') || 0;
  const shaped = parseShaped(description);
  if (!shaped?.isTruncated) return 0;
  const { width, height, channels } = readLayout(directory).shape;
  return Math.floor(shaped.dimensions.reduce((count, { size }) => count * size, 1) / (width * height * channels));
}

export function followingPage(directory: Directory, page: number, pages: number): Layout {
  const layout = readLayout(directory);
  if (layout.compression !== UNCOMPRESSED) damaged(`it has no directory for some of its ${pages} pages`);
  const { width, height, channels } = layout.shape;
  const pageBytes = Math.ceil((width * channels * layout.bits) / 8) * height;
  directory.file.input.require(layout.offsets[0]!, pages * pageBytes);
  return { ...layout, offsets: layout.offsets.map((offset) => offset + page * pageBytes) };
}

export async function surveyOf(input: Input): Promise<Survey> {
  const survey = input.index('pages', (): Survey & { unparsed?: string } => {
    const file = new TiffFile(input);
    const chain = file.chain();
    const first = new Directory(file, chain[0]!);
    const description = first.text('ImageDescription');
    const imageJ = parseImageJ(description);
    const pages = Math.max(chain.length, chain.length === 1 ? statedPages(first, description, imageJ) : 0);
    return { chain, pages, imageJ, unparsed: isOme(description) ? description : undefined };
  });
  if (survey.unparsed) {
    try {
      survey.ome = (await omeParser())(survey.unparsed);
    } catch (thrown) {
      if (!(thrown instanceof Refusal)) throw thrown;
      survey.ome = thrown;
    }
    survey.unparsed = undefined;
  }
  return survey;
}
