/** The reports whose times are on show. A camera's come faster than figures can be read, so most are passed over. */
import { create } from 'zustand';
import { follow } from '../follow.js';
import { useWorkbench, type Workbench } from '../store.js';

const READING_MS = 500;

export const useTimes = create<Pick<Workbench, 'report' | 'result'>>()(() => ({}));

let timer: number | undefined;

function catchUp(): void {
  clearTimeout(timer);
  timer = undefined;
  const { report, result } = useWorkbench.getState();
  useTimes.setState({ report, result });
}

follow(
  ({ report }) => [report],
  ({ streaming }) => {
    if (streaming) timer ??= setTimeout(catchUp, READING_MS);
    else catchUp();
  },
);
