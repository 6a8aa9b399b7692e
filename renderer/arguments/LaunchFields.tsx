import { roundingSchema } from '../../common/run/request.js';
import { selectedPass, tuningHere } from '../model/selectors.js';
import { statedLaunch, stateLaunch } from '../model/settings.js';
import { Field } from '../ui/Field.js';
import { Select } from '../ui/Select.js';
import { useWorkbench } from '../ui/use-workbench.js';
import { markAttributes, useMark } from './marks.js';

const FIELDS = {
  global: { label: 'Global', name: 'Global size', unset: 'inferred' },
  local: { label: 'Local', name: 'Local size', unset: 'driver’s' },
  offset: { label: 'Offset', name: 'Offset size', unset: 'none' },
  repeat: { label: 'Repeat', name: 'Repeat', unset: 'once' },
};

const REPEAT_HINT = '10, or 1000 while changed. Bind the input to previous(dst) to feed each result back.';

/** What the user has not stated shows as the placeholder, so that emptying the field goes back to it. */
function SizeField({ field }: { field: keyof typeof FIELDS }) {
  const stated = useWorkbench((state) => statedLaunch(state, field));
  const size = useWorkbench((state) => selectedPass(state)?.launch?.[field]);
  const isTuned = useWorkbench((state) => field === 'local' && !stated && tuningHere(state) !== undefined);
  const mark = useMark(({ launch }) => launch === field);
  const { label, name, unset } = FIELDS[field];
  return (
    <label className={`launch-${field}`} {...markAttributes(mark)}>
      <span className="ellipsis">
        {label} <span className="muted">{size?.text && size.value?.join(' × ')}</span>
      </span>
      <Field
        id={`launch-${field}`}
        label={name}
        title={field === 'repeat' ? REPEAT_HINT : undefined}
        aria-invalid={mark?.severity === 'error'}
        placeholder={((size?.origin !== 'stated' || isTuned) && size?.text) || unset}
        value={stated ?? ''}
        onCommit={(text) => stateLaunch(field, text)}
      />
    </label>
  );
}

export function LaunchFields() {
  const stated = useWorkbench((state) => statedLaunch(state, 'round'));
  const used = useWorkbench((state) => selectedPass(state)?.launch?.round);
  return (
    <div className="launch" role="group" aria-label="Launch">
      <SizeField field="global" />
      <SizeField field="local" />
      <SizeField field="offset" />
      <SizeField field="repeat" />
      <label title="Leave the global size exact, round it up to the local size, or round it as OpenCV does">
        Rounding
        <Select
          value={stated}
          choices={[['', used && !stated ? `auto: ${used}` : 'auto'], ...roundingSchema.options]}
          onChange={(rounding) => stateLaunch('round', rounding)}
        />
      </label>
    </div>
  );
}
