/** Which picture a pass works on: the one that `width`, `height` and its outputs' sizes follow. */
import { pictureIn, type Binding } from '../bindings/binding.js';
import { isOutputName, namesIn } from '../bindings/expression.js';
import { peekBinding, type ChosenBindings } from './infer.js';
import { namesOutput } from './names.js';
import { chooseInput, isMemory } from './signature.js';
import type { KernelFacts } from '../source/facts.js';
import type { Feed, Upstream } from './upstream.js';

function feedText(given: ChosenBindings, { before, lastPicture }: Upstream): string {
  if (before === undefined) return 'input';
  const isTaken = [...given.values()].some(({ text }) => {
    const binding = peekBinding(text);
    const picture = pictureIn(binding);
    if (picture?.kind === 'earlier') return picture.output === before;
    return before !== lastPicture && binding?.kind === 'value' && namesIn(binding.expression).includes(before);
  });
  if (!isTaken) return before;
  // A pass that names the picture before it combines that with the input; one that names a table applies it.
  return (before === lastPicture ? undefined : lastPicture) ?? 'input';
}

const mayStartAsFeed = (binding: Binding | undefined): boolean => binding?.kind === 'previous' && !binding.blank;

/** A pass that takes an output of the round before makes its own anew, even where it reads that back. */
const standsFor = (output: string, parameter: string): boolean =>
  output === parameter || (isOutputName(output) && namesOutput(parameter));

export function chooseFeed({ parameters }: KernelFacts, given: ChosenBindings, upstream: Upstream): Feed {
  const bindings = new Map([...given].map(([name, { text }]) => [name, peekBinding(text)]));
  const pictureOf = (name: string) => pictureIn(bindings.get(name));
  const isFed = (name: string) => pictureOf(name) !== undefined && pictureOf(name)?.kind !== 'file';
  const isCarried = (name: string) =>
    [...bindings.values()].some((each) => each?.kind === 'previous' && standsFor(each.output, name));
  const isOpen = (name: string) => (!given.has(name) && !isCarried(name)) || isFed(name);
  const parameter =
    chooseInput(parameters.filter(({ name }) => isOpen(name))) ??
    parameters.find((each) => isMemory(each) && isFed(each.name)) ??
    chooseInput(parameters.filter(({ name }) => mayStartAsFeed(bindings.get(name))));
  return { parameter: parameter?.name, text: feedText(given, upstream) };
}
