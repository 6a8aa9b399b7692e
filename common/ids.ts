/** What identifies a pass, its inputs and its outputs. The dotted names that users write and read are made from these alone. */

export interface PassId {
  readonly step: string;
  /** The name on its `// @pass` line. */
  readonly line?: string;
  /** The request has no other step, so its name need not say which. */
  readonly isOnlyStep: boolean;
}

export interface OutputId {
  readonly kind: 'earlier';
  readonly pass: PassId;
  readonly parameter: string;
}

/** A picture from outside the run, by its role. A plan does not say which, so it holds for the next one of that shape. */
export interface InputId {
  readonly kind: 'input';
  readonly role: string;
  /** In place of the stain that is being run. */
  readonly channel?: number | 'all';
}

export const outputId = (pass: PassId, parameter: string): OutputId => ({ kind: 'earlier', pass, parameter });

/** The request has no other pass. */
export const isLone = ({ line, isOnlyStep }: PassId): boolean => isOnlyStep && line === undefined;

export const nameOfPass = ({ step, line, isOnlyStep }: PassId): string =>
  line === undefined ? step : isOnlyStep ? line : `${step}.${line}`;

export const nameOfOutput = ({ pass, parameter }: OutputId): string =>
  isLone(pass) ? parameter : `${nameOfPass(pass)}.${parameter}`;
