/** What identifies a pass and its outputs. The dotted names that users write and read are made from these alone. */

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

export const outputId = (pass: PassId, parameter: string): OutputId => ({ kind: 'earlier', pass, parameter });

/** The request has no other pass. */
export const isLone = ({ line, isOnlyStep }: PassId): boolean => isOnlyStep && line === undefined;

export const nameOfPass = ({ step, line, isOnlyStep }: PassId): string =>
  line === undefined ? step : isOnlyStep ? line : `${step}.${line}`;

export const nameOfOutput = ({ pass, parameter }: OutputId): string =>
  isLone(pass) ? parameter : `${nameOfPass(pass)}.${parameter}`;
