// Checks the strings at given paths against the forms that their readers demand.
import { dnsSubdomain, hasForm, type NameForm } from '../../kubernetes/api/names';
import { parseAddress, type AddressSyntax } from '../../values/addresses';
import { inHours, parseDuration } from '../../values/duration';
import { closest } from '../../util/similar';
import type { Node } from '../../text/tree';
import { listed, show } from '../../text/wording';
import { changeTo, type Details, type ReportFn } from '../rule';

export interface ValueForm extends NameForm {
  /** What was probably meant. It is offered only if it has the form. */
  mend?(text: string): string | undefined;
}

/** Forms by path, as `Node.select` takes it. */
export type FormTable = Readonly<Record<string, ValueForm>>;

/** An empty field counts as unset, as it does in Go. */
export function reportForms(root: Node, table: FormTable, report: ReportFn, details?: Details): void {
  for (const [path, form] of Object.entries(table)) {
    for (const node of root.select(path))
      if (node.text !== '' || node.name === undefined) reportForm(node, form, report, details);
  }
}

/** Whether it reported. A form's fault may be empty, when its title says all. Go reads an empty item as "". */
export function reportForm(node: Node, form: ValueForm, report: ReportFn, details?: Details): boolean {
  const text = node.isNull && node.name === undefined ? '' : node.string;
  const fault = text === undefined ? undefined : form.fault(text);
  if (fault === undefined) return false;
  const meant = form.mend?.(text!);
  const fix = meant && hasForm(meant, form) ? changeTo(node, meant) : undefined;
  const message = `Invalid value for ${node.name ?? node.parent?.name}: ${show(node)} is not ${form.title}`;
  report(node, `${message}${fault && `; ${fault}`}.`, { fix, ...details });
  return true;
}

export function formOf(
  title: string,
  accepts: RegExp | ((text: string) => boolean),
  mend?: ValueForm['mend'],
): ValueForm {
  return {
    title,
    mend,
    fault: (text) => ((accepts instanceof RegExp ? accepts.test(text) : accepts(text)) ? undefined : ''),
  };
}

export function choice(...choices: string[]): ValueForm {
  return formOf(
    listed(choices, 'or', 30),
    (text) => choices.includes(text),
    (text) => closest(text, choices),
  );
}

export function ipAddress(syntax?: AddressSyntax): ValueForm {
  return formOf(
    'an IP address',
    (text) => parseAddress(text, syntax) !== undefined,
    (text) => text.replace(/\/\d+$|(?<=\.\d+):\d+$/, ''),
  );
}

export const domainName: ValueForm = { ...dnsSubdomain, mend: (text) => text.toLowerCase().replaceAll('_', '-') };

export const goDuration = formOf(
  'a Go duration such as 90s or 1h30m, whose largest unit is the hour',
  (text) => parseDuration(text) !== undefined,
  inHours,
);

export const semanticVersion = formOf(
  'a full semantic version such as v1.34.0',
  /^v?(0|[1-9]\d*)\.(0|[1-9]\d*)\.(0|[1-9]\d*)(-[\dA-Za-z.-]+)?(\+[\dA-Za-z.-]+)?$/,
  (text) => `${text}.0`,
);

const PATH_COMPONENT = /^[a-z\d]+((\.|__?|-+)[a-z\d]+)*$/;
const REGISTRY = /^([a-z\d]([a-z\d-]*[a-z\d])?(\.[a-z\d]([a-z\d-]*[a-z\d])?)*|\[[\da-f:]+\])(:\d+)?$/i;

/** A registry, or a path in one. */
export const imageRepository: ValueForm = {
  title: 'an image repository',
  fault(text) {
    if (text.includes('://')) return 'it must have no scheme';
    const [first = '', ...path] = text.split('/');
    if (text.includes('@') || path.at(-1)?.includes(':'))
      return 'it must be a repository--not a reference with a tag or digest';
    if (!REGISTRY.test(first) && !PATH_COMPONENT.test(first))
      return 'it must start with a host name, with or without a port';
    return path.every((part) => PATH_COMPONENT.test(part))
      ? undefined
      : 'its path must consist of lower-case words, with no "/" at the end';
  },
  mend: (text) =>
    text
      .replace(/^\w+:\/\//, '')
      .replace(/\/$|@sha\d+:\w+$/, '')
      .replace(/(?<=\/[^/:]+):[\w.-]+$/, ''),
};
