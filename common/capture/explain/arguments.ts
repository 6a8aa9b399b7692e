/** Arguments that a driver takes, though they are not what the kernel needs. */
import { showNumber, SMALLEST_NORMAL_FLOAT } from '../../digits.js';
import type { Parameter } from '../../source/facts.js';
import { bytesOf, FLOAT, INT, isArithmetic, isInteger } from '../../source/syntax/types.js';
import type { Call } from '../format/schema.js';
import { footprintOf } from '../trace/footprint.js';
import { kernelSourceOf, numbersIn, parameterName } from '../trace/kernel-source.js';
import { isGoneBy, settingOf, type CapturedLaunch } from '../trace/objects.js';
import type { Cause, Mention, Telling } from './telling.js';

/** The calls since the kernel's last launch that set one index twice running, with the index that was meant. */
export function repeatedIndex({ calls }: Telling, { settings, kernel }: CapturedLaunch) {
  const indices = settings.map((call) => calls[call]!.index!);
  for (const [i, index] of indices.entries()) {
    if (index !== indices[i - 1] || calls[settings[i]!]!.value === calls[settings[i - 1]!]!.value) continue;
    const meant = [index + 1, index - 1].find(
      (each) => each >= 0 && each < kernel.parameters && !indices.includes(each),
    );
    const [wrong, other] = meant! > index ? [settings[i]!, settings[i - 1]!] : [settings[i - 1]!, settings[i]!];
    if (meant !== undefined) return { index, meant, wrong, other };
  }
  return undefined;
}

/** A program may well set a value and then a better one, but hardly while it renews all the others but one. */
function checkRepeats(telling: Telling, launch: CapturedLaunch): void {
  const repeat = launch.settings.length === launch.kernel.parameters ? repeatedIndex(telling, launch) : undefined;
  if (!repeat) return;
  const source = kernelSourceOf(telling.objects, launch.kernel);
  const [twice, never] = [repeat.index, repeat.meant].map((index) => parameterName(source, index));
  telling.tell('warning', 'argument-set-twice', [repeat.wrong, `${twice} is set`], {
    message: `Index ${repeat.index} (${twice}) of ${launch.kernel.name} is set twice in a row, and index ${repeat.meant} (${never}) keeps the value of an earlier launch.`,
    fix: `Give this call the index ${repeat.meant}.`,
    also: [
      [repeat.other, `${twice} is set here too`],
      [launch.call, 'the launch'],
    ],
  });
}

export function sizeMismatch({ name, type, spelling }: Parameter, { size, value }: Call): Cause | undefined {
  const wanted = bytesOf(type);
  if (!isArithmetic(type) || value === undefined || size === wanted) return undefined;
  const own = `cl_${type.scalar}${type.kind === 'vector' ? type.length : ''}`;
  const usual = size === 8 && wanted === 4 ? (isInteger(type) ? ' A size_t or a long has 8.' : ' A double has 8.') : '';
  return {
    message: `${name} is declared \`${spelling}\`, which takes ${wanted} bytes, and the call gives ${size}.${usual}`,
    fix: `Put the value into a ${own}, and pass sizeof(${own}) and its address. In Python, pass a NumPy value of that type.`,
    argument: name,
  };
}

/** The bits of a small integer are a denormal float, and those of a round float are an absurd count. */
function typeMismatch({ name, type, spelling, boundsGlobalId }: Parameter, { value }: Call): Cause | undefined {
  if (type.kind !== 'scalar' || bytesOf(type) !== 4 || value?.length !== 8) return undefined;
  const [asFloat, asInt] = [FLOAT, INT].map((each) => Number(numbersIn(value, each)![0])) as [number, number];
  const isCount =
    Number.isInteger(asFloat) &&
    asFloat > 2 &&
    asFloat < 2 ** 16 &&
    (boundsGlobalId || /width|height|cols|rows/i.test(name));
  const isDenormal = asInt > 0 && asInt < 2 ** 20 && asFloat < SMALLEST_NORMAL_FLOAT;
  if (isInteger(type) ? !isCount : !isDenormal) return undefined;
  const [got, given, meant] = isInteger(type) ? [asInt, 'float', asFloat] : [asFloat, 'integer', asInt];
  return {
    message: `${name} is declared \`${spelling}\` and gets the bytes of the ${given} ${meant}, which it reads as ${showNumber(got)}.`,
    fix: `Pass a cl_${type.scalar}. Nothing converts an argument.`,
    argument: name,
  };
}

export function checkArguments(telling: Telling, launch: CapturedLaunch): void {
  const { objects, calls } = telling;
  const footprint = footprintOf(objects, launch);
  const launched: Mention = [launch.call, 'the launch'];
  if (!calls[launch.call]!.status) checkRepeats(telling, launch);
  launch.arguments.forEach((call, index) => {
    const [setting, parameter] = [settingOf(objects, launch, index), footprint?.source.facts.parameters[index]];
    const name = parameterName(footprint?.source, index);
    const object = objects.all.get(setting?.object ?? 0);
    const set: Mention = [call, `${name} is set`];
    if (isGoneBy(object, launch.call) && !(parameter && isArithmetic(parameter.type))) {
      telling.tell('error', 'used-after-release', [object.released, `${name} is released`], {
        message: `${name} is released before ${launch.kernel.name} is launched with it. Being an argument does not keep an object alive, so the kernel uses freed memory.`,
        fix: 'Release it once the launch is enqueued, or later. In C++ and Python, keep it in a variable until then.',
        also: [launched, set],
        argument: name,
      });
    }
    if (!setting || !parameter || !launch.settings.includes(call!)) return;
    const misfit = sizeMismatch(parameter, setting) ?? typeMismatch(parameter, setting);
    if (misfit) telling.tell('warning', 'argument-contradicts-kernel', set, { ...misfit, also: [launched] });
  });
}
