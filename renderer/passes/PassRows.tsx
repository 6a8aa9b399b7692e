/** A step's row, and under it those of the `// @pass` lines of its source. */
import { ChevronDown, ChevronRight, CornerDownRight, EllipsisVertical, Repeat } from 'lucide-react';
import { useLayoutEffect, useRef, useState, type DragEvent, type KeyboardEvent } from 'react';
import { flushSync } from 'react-dom';
import { useShallow } from 'zustand/react/shallow';
import { worstFirst } from '../../common/findings/finding.js';
import { commitDraft, holdDraft } from '../model/draft.js';
import { isOfPass } from '../model/findings.js';
import { focusPass } from '../model/selection.js';
import { currentFindings, documentWithId, selectedStep, timedReport } from '../model/selectors.js';
import { changeStep, moveStep, renameStep, switchStep } from '../model/steps.js';
import type { Step } from '../model/store.js';
import { execute } from '../ui/commands.js';
import { useLayout } from '../ui/layout.js';
import { CommandItems, Menu, MenuHeading, MenuItem, MenuSeparator } from '../ui/Menu.js';
import { SeverityIcon } from '../ui/SeverityIcon.js';
import { useWorkbench } from '../ui/use-workbench.js';

const DRAGGED_STEP = 'application/x-kernelscope-step';

export function Time({ ms, reused }: { ms?: number; reused?: boolean }) {
  if (ms === undefined) return null;
  return (
    <span className="time muted" title={reused ? 'Nothing before it changed, so it did not run again' : undefined}>
      {ms.toFixed(ms < 1 ? 2 : ms < 100 ? 1 : 0)} ms
    </span>
  );
}

/** What the newest report says of a step, or of one pass of it. */
function Outcome({ id, inner }: { id: number; inner?: string }) {
  const report = useWorkbench(timedReport);
  const passes = (report?.passes ?? []).filter(
    (pass) => report?.steps[pass.step]?.id === id && (inner ?? pass.inner) === pass.inner,
  );
  const worst = useWorkbench(
    (state) => worstFirst(currentFindings(state).filter((finding) => isOfPass(state, finding, id, inner)))[0]?.severity,
  );
  const times = passes.flatMap(({ kernelMs }) => kernelMs ?? []);
  const { repeats, rounds } = passes.length === 1 ? passes[0]! : {};
  return (
    <>
      {repeats !== undefined && (
        <span
          className="time muted"
          title={`Launched ${repeats} times${rounds ? `, in ${rounds} rounds of its loop` : ''}`}
        >
          <Repeat aria-label="Repeats" /> {repeats}
        </span>
      )}
      {worst && worst !== 'note' && <SeverityIcon severity={worst} />}
      {inner !== undefined && passes[0]?.skipped && <span className="time muted">skipped</span>}
      <Time
        ms={times.length ? times.reduce((a, b) => a + b) : undefined}
        reused={passes.every(({ reused }) => reused)}
      />
    </>
  );
}

function useRow(id: number, inner?: string) {
  const isCurrent = useWorkbench((state) => selectedStep(state).id === id && state.selection.inner === inner);
  const selected = useWorkbench((state) => state.focused) && isCurrent;
  return {
    role: 'treeitem',
    'aria-level': inner === undefined ? 1 : 2,
    'aria-selected': selected,
    'aria-current': isCurrent,
    tabIndex: selected ? 0 : -1,
    onClick: () => focusPass(id, inner),
  };
}

function InnerRow({ id, inner }: { id: number; inner: string }) {
  const passes = useWorkbench(({ signatures }) => signatures[id]);
  const { kernel, loop } = passes?.find((pass) => pass.inner === inner) ?? {};
  const looped = passes?.flatMap((pass) => (loop !== undefined && pass.loop === loop ? (pass.inner ?? []) : [])) ?? [];
  const where = looped.length ? `in the loop of ${looped.join(', ')}` : undefined;
  return (
    <div
      className="pass inner"
      aria-label={inner}
      aria-description={where}
      title={`Kernel ${kernel}${where ? `, ${where}` : ''}`}
      {...useRow(id, inner)}
    >
      {where && (
        <span
          className="loop"
          data-first={inner === looped[0] || undefined}
          data-last={inner === looped.at(-1) || undefined}
        />
      )}
      <span className="ellipsis spacer">{inner}</span>
      <Outcome id={id} inner={inner} />
    </div>
  );
}

function NameField({ step: { id, name } }: { step: Step }) {
  const input = useRef<HTMLInputElement>(null);
  useLayoutEffect(() =>
    holdDraft(() => {
      useLayout.setState({ renamedStep: undefined });
      renameStep(id, input.current?.value.trim() || name);
    }),
  );
  const onKeyDown = ({ key, currentTarget: field }: KeyboardEvent<HTMLInputElement>) => {
    if (key === 'Escape') field.value = name;
    if (key === 'Enter' || key === 'Escape') field.parentElement?.focus();
  };
  return (
    <input
      ref={input}
      autoFocus
      className="spacer"
      aria-label="Name of the pass"
      defaultValue={name}
      onFocus={({ target }) => target.select()}
      onClick={(event) => event.stopPropagation()}
      onKeyDown={onKeyDown}
      onBlur={commitDraft}
    />
  );
}

function Feeds({ step, index }: { step: Step; index: number }) {
  const earlier = useWorkbench((state) => state.steps).slice(0, Math.max(index - 1, 0));
  const feeds = new Set([undefined, 'original', ...earlier.map(({ name }) => name), step.input]);
  return [...feeds].map((input) => (
    <MenuItem
      key={input ?? ''}
      checked={step.input === input}
      onSelect={() => changeStep(step.id, (own) => ({ ...own, input }))}
    >
      {input === undefined ? 'The pass before' : input === 'original' ? 'The original picture' : input}
    </MenuItem>
  ));
}

function StepMenu({ step, index }: { step: Step; index: number }) {
  return (
    <Menu label={`Change ${step.name}`} icon={EllipsisVertical} onOpen={() => focusPass(step.id)}>
      <CommandItems of={['passes.rename', 'passes.move-up', 'passes.move-down', 'passes.duplicate', 'passes.remove']} />
      {(index > 0 || step.input) && (
        <>
          <MenuSeparator />
          <MenuHeading>Works on</MenuHeading>
          <Feeds step={step} index={index} />
        </>
      )}
    </Menu>
  );
}

export function StepRows({ step, index }: { step: Step; index: number }) {
  const { id, name, input, enabled = true } = step;
  const source = useWorkbench((state) => documentWithId(state, step.document));
  const inners = useWorkbench(
    useShallow(({ signatures }) => (enabled ? (signatures[id] ?? []) : []).flatMap(({ inner }) => inner ?? [])),
  );
  const isRenamed = useLayout(({ renamedStep }) => renamedStep === id);
  const [isTarget, setTarget] = useState(false);
  // The library's passes are its own business, until the user goes into one.
  const [isOpened, setOpened] = useState(source.library === undefined);
  const isInside = useWorkbench(({ selection }) => selection.step === id && selection.inner !== undefined);
  const isOpen = isOpened || isInside;
  const Twisty = isOpen ? ChevronDown : ChevronRight;

  const onKeyDown = (event: KeyboardEvent<HTMLElement>) => {
    if (event.target !== event.currentTarget || ![' ', 'Delete', 'ArrowLeft', 'ArrowRight'].includes(event.key)) return;
    event.preventDefault();
    const tree = event.currentTarget.parentElement;
    if (event.key === ' ') switchStep(step);
    else if (event.key === 'Delete') flushSync(() => void execute('passes.remove'));
    else setOpened(event.key === 'ArrowRight');
    tree?.querySelector<HTMLElement>('[aria-selected=true]')?.focus();
  };
  const onDragOver = (event: DragEvent) => {
    if (!event.dataTransfer.types.includes(DRAGGED_STEP)) return;
    event.preventDefault();
    setTarget(true);
  };
  const onDrop = (event: DragEvent) => {
    setTarget(false);
    moveStep(Number(event.dataTransfer.getData(DRAGGED_STEP)), index);
  };
  const openMenu = (row: HTMLElement) =>
    row.querySelector('[aria-haspopup]')?.dispatchEvent(new PointerEvent('pointerdown', { bubbles: true }));

  return (
    <>
      <div
        className="pass"
        aria-label={name}
        aria-description={input && `works on ${input}`}
        aria-expanded={inners.length ? isOpen : undefined}
        title={`${name}: ${source.path ?? source.name}`}
        data-off={!enabled || undefined}
        data-target={isTarget || undefined}
        draggable={!isRenamed}
        onDragStart={({ dataTransfer }) => dataTransfer.setData(DRAGGED_STEP, String(id))}
        onDragOver={onDragOver}
        onDragLeave={() => setTarget(false)}
        onDrop={onDrop}
        onKeyDown={onKeyDown}
        onContextMenu={({ currentTarget }) => openMenu(currentTarget)}
        {...useRow(id)}
      >
        <span className="twisty muted" onClick={() => setOpened(!isOpen)}>
          {inners.length > 0 && <Twisty />}
        </span>
        <input
          type="checkbox"
          tabIndex={-1}
          aria-label={`Run ${name}`}
          title="On or off (Space)"
          checked={enabled}
          onClick={(event) => event.stopPropagation()}
          onChange={() => switchStep(step)}
        />
        {isRenamed ? (
          <NameField step={step} />
        ) : (
          <>
            <span className="ellipsis spacer" onDoubleClick={() => void execute('passes.rename')}>
              {name}
            </span>
            {source.disk === 'missing' ? <SeverityIcon severity="error" /> : <Outcome id={id} />}
            <span className="more" onClick={(event) => event.stopPropagation()}>
              <StepMenu step={step} index={index} />
            </span>
          </>
        )}
      </div>
      {input && (
        <div className="feed muted" aria-hidden>
          <CornerDownRight /> <span className="ellipsis">works on {input}</span>
        </div>
      )}
      {isOpen && inners.map((inner) => <InnerRow key={inner} id={id} inner={inner} />)}
    </>
  );
}
