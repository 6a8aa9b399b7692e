export const bindingCodes = {
  'binding-syntax': { meaning: 'A binding or launch size cannot be read.', fix: 'Correct it at the character named.' },
  'binding-unknown-name': {
    meaning: 'An expression uses a name that has no number.',
    fix: 'Use a built-in size, a definition or another scalar argument.',
  },
  'binding-value': {
    meaning: 'An expression has no usable value: a division by zero, a fractional size, an unknown function.',
    fix: 'Change the expression.',
  },
  'binding-too-large': {
    meaning: 'A binding is longer, or computes more values, than the limit.',
    fix: 'Save the values as a .npy file and bind file("values.npy").',
  },
  'binding-cycle': { meaning: 'Bindings depend on each other in a circle.', fix: 'Give one of them a plain value.' },
  'binding-mismatch': {
    meaning: 'The binding is of a kind that the parameter cannot take, such as a sampler for a buffer.',
    fix: 'Use one of the bindings that the message offers.',
  },
  'value-does-not-fit': {
    meaning: "A number is outside its parameter's type, or a list has the wrong shape for it.",
    fix: 'Change the value or the type.',
  },
  'picture-does-not-fit': {
    meaning: "A picture has values that the parameter's type cannot hold.",
    fix: 'Scale them with input(range(low, high)), or widen the type.',
  },
  'argument-unbound': {
    meaning: 'The signature does not make plain what a parameter should get.',
    fix: 'Bind it in the argument table (--arg on the command line), or with a // @arg line.',
  },
  'layout-unclear': {
    meaning: 'The kernel indexes its picture in a way that no layout fits, or that cannot be followed.',
    fix: 'State the layout, as in input(rgb), or bind a file whose data is laid out already.',
  },
  'argument-guessed': {
    meaning: 'The window previews with a value that it made up.',
    fix: 'Bind the parameter.',
  },
  'argument-unknown': {
    meaning: 'A binding names no parameter or setting of the kernel.',
    fix: 'Correct the name, or remove the binding.',
  },
  'argument-unused': {
    meaning: 'A parameter was given a value, but the kernel never uses it.',
    fix: 'Use it, or remove it.',
  },
  'argument-unsupported': {
    meaning: 'A parameter has a type that cannot be bound, such as a 3-D image or a pipe.',
    fix: 'Pass the data as a buffer or a 2-D image.',
  },
  'input-missing': {
    meaning: 'A binding needs the input picture, and there is none.',
    fix: 'Open a picture (-i on the command line), or state the sizes.',
  },
  'region-outside-picture': {
    meaning: 'The region to run on does not lie within the input.',
    fix: 'Choose the region again, or run on the whole picture.',
  },
  'requirement-not-met': {
    meaning: 'A setting, definition or size breaks a // @require line of the source.',
    fix: 'Choose a value that meets the condition.',
  },
  'directive-syntax': { meaning: 'A // @ line cannot be read.', fix: 'Write it as the message shows.' },
  'definition-invalid': { meaning: 'A -D or -I option is malformed.', fix: 'Write it as in -D RADIUS=3.' },
  'kernel-not-chosen': {
    meaning: 'The source has no kernel, several, or none of the name given.',
    fix: 'Choose one (--kernel on the command line).',
  },
  'output-unknown': {
    meaning: 'The output to save, show or compare does not exist.',
    fix: 'Name one of the outputs that the message lists.',
  },
};
