import type { Workbench } from '../model/store.js';
import { showDialog } from '../ui/Dialog.js';

function ask(names: string[]): Promise<'save' | 'discard' | undefined> {
  return showDialog(`Save the changes to ${new Intl.ListFormat('en-GB').format(names)}?`, (close) => (
    <>
      <p className="muted">They will be lost if you do not save them.</p>
      <footer>
        <button onClick={() => close('discard')}>Don’t Save</button>
        <button onClick={() => close()}>Cancel</button>
        <button className="primary" autoFocus onClick={() => close('save')}>
          Save
        </button>
      </footer>
    </>
  ));
}

export const askAboutUnsavedWork = ({ question }: Workbench): void =>
  void (question && ask(question.unsaved).then(question.answer));
