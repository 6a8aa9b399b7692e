/** What the passes so far have made, and which of it a name such as `blur.dst` stands for. */
import { fail } from '../findings/failure.js';
import type { OutputId, PassId } from '../ids.js';
import { keptIn } from '../maps.js';
import type { PictureSource } from '../plan/plan.js';

/** A step, a pass of one, or the whole pipeline. */
class Scope {
  readonly inner = new Map<string, Scope>();
  /** By parameter. A step has the last of each name. */
  readonly outputs = new Map<string, PictureSource>();
  result: PictureSource | undefined;
  isSkipped = false;
  /** For a pass that was left out, the one of its step whose result it hands on. */
  standIn: Scope | undefined;

  enter(name: string): Scope {
    return keptIn(this.inner, name, () => new Scope());
  }

  find([first, ...rest]: string[]): PictureSource | undefined {
    if (first === undefined) return this.result;
    if (this.isSkipped) return this.standIn?.outputs.get(first) ?? this.result;
    const output = rest.length ? undefined : this.outputs.get(first);
    return this.inner.get(first)?.find(rest) ?? output;
  }

  names(): string[] {
    if (!this.inner.size) return [...this.outputs.keys()];
    return [...this.inner].flatMap(([name, scope]) => scope.names().map((each) => `${name}.${each}`));
  }
}

export class EarlierOutputs {
  private readonly steps = new Scope();

  add(source: PictureSource & { ref: OutputId }): void {
    const { pass, parameter } = source.ref;
    for (const scope of [this.steps.enter(pass.step), this.scopeOf(pass)]) scope.outputs.set(parameter, source);
  }

  /** From now on the name of the pass or step stands for its result. One that was skipped stands for what it was fed. */
  end(id: PassId, result: PictureSource | undefined, isSkipped: boolean): void {
    const scope = Object.assign(this.scopeOf(id), { result, isSkipped });
    if (result?.ref.kind !== 'earlier') return;
    if (id.line === undefined) scope.outputs.set(result.ref.parameter, result);
    else if (isSkipped && result.ref.pass.step === id.step) scope.standIn = this.scopeOf(result.ref.pass);
  }

  /** As the step's own `// @result` line names it. */
  inStep(name: string, { step }: PassId): PictureSource | undefined {
    return this.steps.enter(step).find(name.split('.'));
  }

  namesInStep({ step }: PassId): string[] {
    return this.steps.enter(step).names();
  }

  /** As a binding of this pass names it. The passes of its own source come first. */
  output(name: string, from: PassId): PictureSource {
    const path = name.split('.');
    const own = this.steps.enter(from.step);
    const sibling = own.inner.has(path[0]!) ? own.find(path) : undefined;
    const found = sibling ? { ...sibling, isSibling: true } : from.isOnlyStep ? undefined : this.steps.find(path);
    if (found) return found;
    const others = this.steps.names().filter((each) => !each.startsWith(`${from.step}.`));
    const names = [...others, ...own.names()];
    return fail('pass-unknown', {
      message: `No earlier pass has an output ${name}.`,
      fix: names.length ? `Name one of ${names.join(', ')}.` : 'Only a pass that comes later can take it.',
    });
  }

  private scopeOf({ step, line }: PassId): Scope {
    const scope = this.steps.enter(step);
    return line === undefined ? scope : scope.enter(line);
  }
}
