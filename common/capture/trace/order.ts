/**
 * What OpenCL promises about the order of a capture's commands, whatever order they happened to run in. Commands form
 * chains in which each follows the last, and a clock says how much of each chain is sure to be over.
 */
import { keptIn } from '../../maps.js';
import { perObject } from '../../per-object.js';
import { EVENT_COMPLETE } from '../format/constants.js';
import type { Call, Capture } from '../format/schema.js';
import { objectsOf, type Objects } from './objects.js';

/** Past so many independent commands in one queue, the next is taken to follow one of them. */
const MAX_CHAINS = 128;

type Clock = ReadonlyMap<Chain, number>;

interface Chain {
  commands: Command[];
  /** How many of them the program knows to be over. */
  known: number;
}

export interface Command {
  call: number;
  chain: Chain;
  /** From 1. */
  place: number;
  /** Leaves out what the program knew when it enqueued the command. */
  after: Clock;
  /** The call by which the program learns that it is over. */
  awaited?: number;
  /** The user events that hold it back. Whoever sets one knows more than the calls show. */
  gates: number[];
}

interface Queue {
  chains: Chain[];
  barrier?: Command;
}

const NOTHING: Clock = new Map();

export const isCommand = ({ name }: Call): boolean => name.startsWith('clEnqueue');

/** Whether `earlier` is sure to be over before `later` starts. */
export function precedes(earlier: Command, later: Command): boolean {
  if (earlier.chain === later.chain) return earlier.place < later.place;
  return (earlier.awaited ?? Infinity) < later.call || (later.after.get(earlier.chain) ?? 0) >= earlier.place;
}

const isPending = (command: Command | undefined): command is Command => !!command && command.awaited === undefined;

function clockAfter(commands: Command[]): Clock {
  const clock = new Map<Chain, number>();
  for (const { after, chain, place } of commands) {
    for (const [each, count] of [...after, [chain, place] as const])
      if (count > Math.max(each.known, clock.get(each) ?? 0)) clock.set(each, count);
  }
  return clock;
}

class Order {
  readonly commands = new Map<number, Command>();
  private readonly queues = new Map<number, Queue>();
  private readonly events = new Map<number, Command>();
  private readonly openGates = new Set<number>();

  constructor(private readonly objects: Objects) {
    objects.capture.calls.forEach((call, index) => {
      if (!call.status) this.follow(call, index);
    });
  }

  private follow(call: Call, index: number): void {
    const { name, object = 0, queue = 0, status } = call;
    const command = isCommand(call) ? this.enqueue(call, index) : undefined;
    if (name === 'clCreateUserEvent') this.openGates.add(call.made ?? 0);
    if (name === 'clSetUserEventStatus') this.openGates.delete(object);
    // A callback comes later, but whatever the program does next may be waiting for it.
    const tells =
      /^clGetEvent(Profiling)?Info$/.test(name) || (name === 'clSetEventCallback' && call.state === EVENT_COMPLETE);
    if (status === undefined) return;
    if (call.blocking) this.learn([command], index);
    else if (name === 'clFinish') this.learn(this.lastOf(queue), index);
    else if (name === 'clWaitForEvents' || tells)
      this.learn(
        (call.waits ?? [object]).map((id) => this.events.get(id)),
        index,
      );
  }

  private lastOf(queue: number): Command[] {
    return (this.queues.get(queue)?.chains ?? []).map(({ commands }) => commands.at(-1)!);
  }

  private enqueue({ name, queue: id = 0, waits = [], event }: Call, call: number): Command {
    const queue = keptIn(this.queues, id, () => ({ chains: [] }));
    const isBarrier = /Barrier|WaitForEvents/.test(name);
    const isInOrder = !this.objects.queues.get(id)?.isOutOfOrder;
    const followsAll = isInOrder || (!waits.length && (isBarrier || name.includes('Marker')));
    const listed = waits.map((each) => this.events.get(each));
    const before = [...(followsAll ? this.lastOf(id) : [queue.barrier]), ...listed].filter(isPending);
    const [only] = before;
    const continues = isInOrder && before.length === 1 && only!.chain === queue.chains[0];
    const after = continues ? only!.after : before.length ? clockAfter(before) : NOTHING;
    const isOver = (chain: Chain) => Math.max(chain.known, after.get(chain) ?? 0) === chain.commands.length;
    const isFull = isInOrder || queue.chains.length === MAX_CHAINS;
    let chain = queue.chains.find(isOver) ?? (isFull ? queue.chains[call % queue.chains.length] : undefined);
    if (!chain) queue.chains.push((chain = { commands: [], known: 0 }));
    const gates = [...new Set([...waits, ...before.flatMap((each) => each.gates)])].filter((each) =>
      this.openGates.has(each),
    );
    const command = { call, chain, place: chain.commands.length + 1, after, gates };
    chain.commands.push(command);
    this.commands.set(call, command);
    if (event) this.events.set(event, command);
    if (isBarrier) queue.barrier = command;
    return command;
  }

  private learn(over: (Command | undefined)[], call: number): void {
    for (const [chain, count] of clockAfter(over.filter(isPending)))
      for (; chain.known < count; chain.known++) chain.commands[chain.known]!.awaited = call;
  }
}

/** By call. */
export const commandsOf = perObject(
  (capture: Capture): ReadonlyMap<number, Command> => new Order(objectsOf(capture)).commands,
);
