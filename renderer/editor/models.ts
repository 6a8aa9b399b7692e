/** Keeps a Monaco model in step with the text of each document that has been shown or marked. */
import { keptIn } from '../../common/maps.js';
import { changeDocument } from '../model/documents.js';
import { follow, type KernelDocument } from '../model/store.js';
import { editor, Uri } from './monaco.js';
import { registerOpenCl } from './opencl/language.js';

export const LANGUAGE = registerOpenCl();

class Mirror {
  readonly model: editor.ITextModel;
  /** Monaco makes mixed line endings all alike, so the text that it was given counts until it is edited. */
  private given: { text: string; version: number };
  private isBeingGiven = false;
  private text: string;

  constructor({ id, name, text }: KernelDocument) {
    // Monaco heads a problem with the last part of the address.
    const model = editor.createModel(text, LANGUAGE, Uri.from({ scheme: 'inmemory', path: `/${id}/${name}` }));
    model.updateOptions({ bracketColorizationOptions: { enabled: false, independentColorPoolPerBracketType: false } });
    model.onDidChangeContent(() => {
      if (this.isBeingGiven) return;
      this.text = model.getAlternativeVersionId() === this.given.version ? this.given.text : model.getValue();
      changeDocument(id, { text: this.text });
    });
    [this.model, this.text, this.given] = [model, text, { text, version: model.getAlternativeVersionId() }];
  }

  /** An edit like any other, so that undo brings the old text back. */
  take(text: string): void {
    if (text === this.text) return;
    const { model } = this;
    [this.text, this.isBeingGiven] = [text, true];
    model.pushStackElement();
    model.pushEOL(text.includes('\r\n') ? editor.EndOfLineSequence.CRLF : editor.EndOfLineSequence.LF);
    model.pushEditOperations(null, [{ range: model.getFullModelRange(), text }], () => null);
    model.pushStackElement();
    [this.given, this.isBeingGiven] = [{ text, version: model.getAlternativeVersionId() }, false];
  }
}

const mirrors = new Map<number, Mirror>();

export function modelOf(document: KernelDocument): editor.ITextModel {
  return keptIn(mirrors, document.id, () => new Mirror(document)).model;
}

follow(
  ({ documents }) => [documents],
  ({ documents }) => {
    for (const [id, mirror] of mirrors) {
      const document = documents.find((each) => each.id === id);
      if (document) mirror.take(document.text);
      else if (mirrors.delete(id)) mirror.model.dispose();
    }
  },
);
