// A real engine that traces, and what tests ask of a trace.
import { expect } from 'vitest';
import { unwrap } from '../../common/findings/failure.ts';
import { startEngine } from '../engine/engine.js';

const plain = (stored) =>
  stored.picture ? [...stored.picture.data] : stored.table.columns.map(({ data }) => [...data]);

export function startTracing() {
  const { engine, requestOf, run } = startEngine();

  /** `at` is a list. Gives the trace, with the report's findings and their `codes`. */
  async function trace(source, step, { at, ...options } = {}) {
    const report = await engine.trace(requestOf(source, step), {
      ...options,
      at: at && { x: at[0], y: at[1], z: at[2] },
    });
    const codes = report.findings.map(({ code }) => code);
    return { ...report.trace, findings: report.findings, codes, outputs: report.outputs };
  }

  /** The traced pass's outputs are those of a plain run, bit for bit. */
  async function expectSameOutputs(source, step, options) {
    const ran = await run(source, step);
    expect(ran.codes).toEqual([]);
    const read = async ({ ref }) => plain(unwrap(await engine.read(ref)));
    const traced = await trace(source, step, { ...options, keepsOutputs: true });
    expect(traced.steps, JSON.stringify(traced.findings)).toBeDefined();
    const own = traced.outputs.filter(({ pass }) => pass === traced.pass);
    expect(own).not.toEqual([]);
    for (const output of own)
      expect(await read(output)).toEqual(await read(ran.outputs.find(({ name }) => name === output.name)));
    return traced;
  }

  return { engine, requestOf, run, trace, expectSameOutputs };
}

export const historyOf = ({ steps }, name) => steps.flatMap(({ values }) => (name in values ? [values[name]] : []));

export const accessesOf = ({ steps }, mode) =>
  steps.flatMap(({ accesses = [] }) => accesses).filter((each) => each.mode === mode);
