/** What a picked pixel, a table's row, a finding or a read of an earlier pass asks to have traced. */
import type { Finding } from '../../common/findings/finding.js';
import { seek } from '../../common/trace/navigation.js';
import type { TraceRequest } from '../../common/trace/trace.js';
import { shownOutput } from '../model/selectors.js';
import { getState } from '../model/store.js';
import { viewerStore } from '../model/view/state.js';
import { traceSubject } from './session.js';

/** A probe's picture stands for its pass. */
export function shownTarget(): Pick<TraceRequest, 'output' | 'pass'> {
  const state = getState();
  const output = state.report?.ok === false ? undefined : shownOutput(state);
  const isProbe = state.result?.passes.some(({ probes }) => output && probes?.includes(output.name));
  // Another pass may give the result after an edit.
  const isResult = output?.name === state.result?.result;
  return isProbe ? { pass: output!.pass } : isResult ? {} : { output: output?.name };
}

export function pickedSubject(): TraceRequest | undefined {
  const { pickedPixel } = getState();
  const { picked } = viewerStore.getState();
  if (shownOutput(getState())?.info.kind === 'table') return picked && { ...shownTarget(), at: { x: picked.row } };
  return pickedPixel && { ...shownTarget(), at: pickedPixel };
}

export function traceFinding({ pass, argument, workItem, pixels, line }: Finding): Promise<void> {
  const output = getState().report?.outputs.find(
    (each) => each.parameter === argument && each.pass === (pass ?? each.pass),
  );
  const subject = workItem
    ? { workItem: workItem.ids, slice: workItem.slice }
    : { within: pixels, output: output?.name };
  return traceSubject({ ...subject, pass }, (trace) => {
    const first = (isStray: boolean) =>
      seek(
        trace,
        -1,
        1,
        (step) =>
          step.line <= line! && line! <= step.endLine && (!isStray || step.accesses?.some((each) => each.isStray)),
      );
    return line === undefined ? undefined : (first(true) ?? first(false));
  });
}
