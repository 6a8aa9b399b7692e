// Memory with each page counted once: a page that several processes share is divided among them (PSS). Linux only.
import { readFileSync } from 'node:fs';
import { descendantsOf } from '../../test/stress/processes.js';

/** In megabytes. `peak` adds what the process has given back since it was largest. */
export function memoryOfProcess(pid) {
  const text = ['smaps_rollup', 'status'].map((file) => readFileSync(`/proc/${pid}/${file}`, 'utf8')).join('');
  const field = (name) => (Number(new RegExp(`^${name}:\\s+(\\d+)`, 'm').exec(text)[1]) * 1024) / 1e6;
  return { now: field('Pss'), heap: field('Pss_Anon'), peak: field('Pss') + field('VmHWM') - field('VmRSS') };
}

/** Of a process and all its descendants. */
export function memoryOf(pid) {
  const each = [{ pid }, ...descendantsOf(pid)].map((process) => memoryOfProcess(process.pid));
  const total = (field) => each.reduce((sum, memory) => sum + memory[field], 0);
  return { now: total('now'), peak: total('peak') };
}
