// The marks that other tools fill in before a manifest reaches kubectl.

/** Forms that are whole words, by the tools that use them. YAML reserves the first character of some. */
const WORDS = [
  /\{[A-Z][A-Z\d_]{2,60}\}/, // sed scripts
  /(?<![$/\\])\{[a-z_][a-z\d_]{1,60}\}/, // Python's format; after a slash it is a parameter of a path
  /%[A-Z][A-Z\d_]{2,60}%|##[A-Z][A-Z\d_]{2,60}##/, // sed scripts
  /@[A-Za-z][\w.]{2,60}@/, // Maven, CMake, Autoconf
  /#\{[\w.:]{1,60}\}#?/, // Azure DevOps, Octopus
];

const OTHERS = [
  // Flux, envsubst and clusterctl expand no lower-case name with a dash, such as `${my-app}`, so that is plain text.
  /\$\{(?![a-z][a-z\d]*-[a-z\d-]*\})[^}\n]|\$[A-Za-z_]/,
  /\{\{|\{%|<%/, // Go templates, Jinja, ERB
  /__[A-Z][A-Z\d_]{1,60}__|(?<![\w.])__[a-z]\w{1,60}__/, // sed scripts; CEL escapes a field's name as `self.__if__`
  /\$\(\w{1,60}\.[\w.]{1,60}\)/, // Azure Pipelines; without a dot it names a container's variable
  /\(\([\w./-]{1,60}\)\)/, // Concourse, BOSH
  /<path:|^<[A-Za-z][\w |-]*>$/, // Argo CD Vault Plugin, and blanks in examples
  /^ENC\[|^ref\+[a-z]+:\/\//, // SOPS, vals
];

const anyOf = (forms: readonly RegExp[]) => forms.map(({ source }) => source).join('|');

export const PLACEHOLDER = new RegExp(anyOf([...WORDS, ...OTHERS]));

/** Placeholders from their first character to their last, where they may break the syntax around them. */
export const WHOLE_PLACEHOLDERS = new RegExp(anyOf([/\{\{[^\n]{0,2000}?\}\}+/, /\$\{[^}\n]{1,2000}\}/, ...WORDS]), 'g');

/** Matches any source in which a scalar may have one of the forms, be it through escapes, and is quicker to test. */
export const TRACE_OF_PLACEHOLDER = /[$<\\@]|\{[{%A-Z]|\{\w+\}|[%#][A-Z]|#\{|\(\(|__|ENC\[|ref\+/;
