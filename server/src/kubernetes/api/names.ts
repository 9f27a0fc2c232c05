// The forms of names that Kubernetes knows.
import { remember } from '../../util/memo';

export interface NameForm {
  /** With its article: `a DNS label (RFC 1123)`. */
  readonly title: string;
  /** What keeps a text from having this form, as a clause such as `it has capital letters`; undefined if it has it. */
  fault(text: string): string | undefined;
}

export function hasForm(text: string, form: NameForm): boolean {
  return form.fault(text) === undefined;
}

interface Syntax {
  readonly title: string;
  readonly pattern: RegExp;
  readonly longest: number;
  /** Matches a character that may stand nowhere. */
  readonly foreign: RegExp;
  readonly allowed: string;
  /** The fault of a text whose characters are all allowed. */
  readonly order: string;
}

function formOf({ title, pattern, longest, foreign, allowed, order }: Syntax): NameForm {
  return {
    title,
    fault(text) {
      if (text.length > longest) return `it has ${text.length} characters and must be no more than ${longest}`;
      if (pattern.test(text)) return undefined;
      if (text === '') return 'it is empty';
      return foreign.test(text) ? `it must consist of ${allowed}` : order;
    },
  };
}

const LOWER_WORD = { foreign: /[^a-z\d-]/, allowed: 'lower case letters, digits and "-"' };
const MIXED_WORD = { foreign: /[^\w.-]/, allowed: 'letters, digits, "-", "_" and "."' };
const ENDS = 'it must start and end with a letter or digit';
const MIXED_NAME = /^[A-Za-z\d]([\w.-]*[A-Za-z\d])?$/;

export const dnsLabel = formOf({
  ...LOWER_WORD,
  title: 'a lowercase RFC 1123 label',
  pattern: /^[a-z\d]([a-z\d-]*[a-z\d])?$/,
  longest: 63,
  order: ENDS,
});

export const dns1035Label = formOf({
  ...LOWER_WORD,
  title: 'a DNS-1035 label',
  pattern: /^[a-z]([a-z\d-]*[a-z\d])?$/,
  longest: 63,
  order: 'it must start with a letter and end with a letter or digit',
});

export const dnsSubdomain = formOf({
  title: 'a lowercase RFC 1123 subdomain',
  pattern: /^[a-z\d]([a-z\d-]*[a-z\d])?(\.[a-z\d]([a-z\d-]*[a-z\d])?)*$/,
  longest: 253,
  foreign: /[^a-z\d.-]/,
  allowed: 'lower case letters, digits, "-" and "."',
  order: 'each part between dots must start and end with a letter or digit',
});

export const labelValue: NameForm = {
  title: 'a valid label value',
  fault: (text) => (text === '' ? undefined : mixedName.fault(text)),
};

const mixedName = formOf({ ...MIXED_WORD, title: 'a name', pattern: MIXED_NAME, longest: 63, order: ENDS });

/** The form of label keys: a name, with or without a subdomain and a slash before it. */
export const qualifiedName: NameForm = {
  title: 'a qualified name',
  fault: remember((text) => {
    const slash = text.indexOf('/');
    if (slash < 0) return mixedName.fault(text);
    if (text.includes('/', slash + 1)) return 'it has more than one "/"';
    const prefixFault = dnsSubdomain.fault(text.slice(0, slash));
    if (prefixFault) return `as for its prefix part, ${prefixFault}`;
    const nameFault = mixedName.fault(text.slice(slash + 1));
    return nameFault && `as for its name part, ${nameFault}`;
  }),
};

/** A key of a ConfigMap or Secret. */
export const configKey = formOf({
  ...MIXED_WORD,
  title: 'a valid config key',
  pattern: /^(?!\.$|\.\.)[\w.-]+$/,
  longest: 253,
  order: 'it must not be "." or start with ".."',
});

export const portName = formOf({
  ...LOWER_WORD,
  title: 'a port name',
  pattern: /^(?=.*[a-z])[a-z\d]+(-[a-z\d]+)*$/,
  longest: 15,
  order: 'it must contain at least one letter, and "-" only between letters or digits',
});

/** The least that any object's name must be, as it becomes part of a URL. */
export const pathSegment: NameForm = {
  title: 'a path segment',
  fault(text) {
    if (text === '.' || text === '..') return 'it may not be "." or ".."';
    return /[/%]/.test(text) ? 'it may not contain "/" or "%"' : undefined;
  },
};
