import { currentInk, followInk } from '../ui/ink.js';
import { editor } from './monaco.js';

/** The colour of each kind of token, light and dark. */
const TOKENS = {
  comment: ['6b7480', '838c99'],
  keyword: ['8a35b8', 'c79bf2'],
  type: ['0b68cb', '6cb2f9'],
  builtin: ['85590a', 'e3c88a'],
  constant: ['0a7580', '62c7cf'],
  number: ['b2480f', 'f0a37a'],
  string: ['1a7f45', '8fcf9a'],
  annotation: ['1a7f45', '8fcf9a'],
} as const;

export function followColourScheme(): void {
  const apply = () => {
    const { dark } = currentInk();
    const style = getComputedStyle(document.documentElement);
    // The bundler shortens #ffffff to #fff, which Monaco refuses here.
    const token = (name: string) => style.getPropertyValue(name).replace(/^#(.)(.)(.)$/, '#$1$1$2$2$3$3');
    editor.defineTheme('kernelscope', {
      base: dark ? 'vs-dark' : 'vs',
      inherit: false,
      rules: Object.entries(TOKENS).map(([kind, pair]) => ({ token: kind, foreground: pair[dark ? 1 : 0] })),
      colors: {
        'editor.background': token('--surface'),
        'editor.foreground': token('--text'),
        'editor.lineHighlightBackground': token('--chrome'),
        'editorLineNumber.foreground': token('--muted'),
        'editorLineNumber.activeForeground': token('--text'),
        'editorWidget.background': token('--raised'),
        'editorWidget.border': token('--border-strong'),
        'editorError.foreground': token('--error'),
        'editorWarning.foreground': token('--warning'),
        'editorInfo.foreground': token('--accent'),
        focusBorder: token('--accent'),
      },
    });
    editor.setTheme('kernelscope');
  };
  followInk(apply);
  apply();
}
