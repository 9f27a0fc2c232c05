// Constraints on the form of names, as values and as keys.
import * as forms from '../../../kubernetes/api/names';
import { hasForm, type NameForm } from '../../../kubernetes/api/names';
import { nameOf, type Site } from '../../../schema/walk';
import { combine, renameKey, replaceValue } from '../../../text/edit/edits';
import type { Node } from '../../../text/tree';
import { quote, show } from '../../../text/wording';
import { unsafeFix, type Fix } from '../../rule';
import { each } from './collections';
import { all, type Constraint } from './constraint';
import type { Judge } from './judge';
import { memberSite, textOf } from './reading';
import { portNumber } from './values';

const MAX_SITES_SEARCHED = 2000;
const MAX_TWINS = 50;

export function named(form: NameForm): Constraint {
  return (site, judge) => {
    const text = textOf(site.node);
    const fault = text === undefined ? undefined : form.fault(text);
    if (fault === undefined) return;
    judge.refuse('name', site, `${nameOf(site)} must be ${form.title}`, {
      found: `but ${show(site.node)} is not: ${fault}`,
      fix: valueFix(site, form, judge),
    });
  };
}

export function keysNamed(form: NameForm): Constraint {
  return (site, judge) => {
    for (const field of site.node.fields) {
      const fault = form.fault(field.name);
      if (fault === undefined || field.isNull || field.hasUnknownName) continue;
      judge.refuse('name', memberSite(site, field), `a key of ${nameOf(site)} must be ${form.title}`, {
        found: `but ${quote(field.name)} is not: ${fault}`,
        at: field.key,
        fix: keyFix(field.name, form, judge),
      });
    }
  };
}

/** A form that a text has when `prepare` makes one of another form from it. */
export function variantOf(form: NameForm, prepare: (text: string) => string, title = form.title): NameForm {
  return { title, fault: (text) => form.fault(prepare(text)) };
}

export function noLongerThan(longest: number, form: NameForm): NameForm {
  return {
    title: form.title,
    fault: (text) =>
      text.length > longest ? `it has ${text.length} characters and must be no more than ${longest}` : form.fault(text),
  };
}

export const anyCase = (form: NameForm): NameForm =>
  variantOf(form, (text) => text.toLowerCase(), form.title.replace('lowercase ', ''));
/** The start of a name, to which the server adds letters. It then overlooks a final "-" and the character before it. */
export const prefixOf = (form: NameForm): NameForm => variantOf(form, (text) => text.replace(/.-$/s, 'a'));

export const dnsLabel = named(forms.dnsLabel);
export const dns1035Label = named(forms.dns1035Label);
export const dnsSubdomain = named(forms.dnsSubdomain);
export const qualifiedName = named(forms.qualifiedName);
export const labelValue = named(forms.labelValue);
export const configKey = named(forms.configKey);
export const pathSegment = named(forms.pathSegment);
export const portName = named(forms.portName);
export const portNumberOrName = all(portNumber, portName);
export const csiDriverName = named(noLongerThan(63, anyCase(forms.dnsSubdomain)));
export const labels = all(keysNamed(forms.qualifiedName), each(labelValue));

/** A host with at least so many labels, and perhaps a final dot. */
export function domainOf(parts: number): Constraint {
  return named({
    title: `a domain with at least ${parts} segments`,
    fault(text) {
      const domain = parts === 2 ? text.replace(/\.$/, '') : text;
      const segments = domain.split('.');
      const tooLong =
        parts === 2 && segments.some((segment) => segment.length > 63)
          ? 'a segment has more than 63 characters'
          : undefined;
      return forms.dnsSubdomain.fault(domain) ?? (segments.length < parts ? `it has ${segments.length}` : tooLong);
    },
  });
}

export const domainPrefixedPath = named({
  title: 'a domain-prefixed path such as "example.com/name"',
  fault(text) {
    const [, domain, path] = /^([^/]+)\/(.+)$/s.exec(text) ?? [];
    if (domain === undefined || path === undefined) return 'it lacks a domain or a path';
    return (
      forms.dnsSubdomain.fault(domain) ??
      (/^[\w/.~%!$&'()*+,;=:-]+$/.test(path) ? undefined : 'its path has a character that a URL may not')
    );
  },
});

function respelt(text: string, form: NameForm): string | undefined {
  const bare = text.trim().replace(/^https?:\/\/([^/:]+).*/, '$1');
  const dashed = (foreign: RegExp, from: string) => from.replace(foreign, '-').replace(/^[-_.]+|[-_.]+$/g, '');
  const lower = bare.toLowerCase();
  return [bare, lower, dashed(/[^\w.-]+/g, bare), dashed(/[^a-z\d.]+/g, lower), dashed(/[^a-z\d]+/g, lower)].find(
    (guess) => guess !== '' && hasForm(guess, form),
  );
}

/** What refers to the name within the object is renamed with it. */
function valueFix({ node }: Site, form: NameForm, judge: Judge): Fix | undefined {
  const meant = respelt(node.text, form);
  if (meant === undefined || show(node) !== quote(node.text)) return undefined;
  const isTwin = (other: Node) =>
    other.string === node.text && !other.traits?.aliasOf && (other.name === node.name || other.name === 'port');
  return unsafeFix(
    `Change to "${meant}"`,
    combine(...withTwins(node, judge, isTwin).map((twin) => replaceValue(twin, meant))),
  );
}

function keyFix(key: string, form: NameForm, judge: Judge): Fix | undefined {
  const meant = respelt(key, form);
  const fields = withTwins(undefined, judge, ({ name }) => name === key);
  if (meant === undefined || fields.some(({ parent }) => parent?.field(meant))) return undefined;
  return unsafeFix(`Change to "${meant}"`, combine(...fields.map((field) => renameKey(field, meant))));
}

function withTwins(node: Node | undefined, { context }: Judge, isTwin: (other: Node) => boolean): Node[] {
  const twins =
    context.sites.length > MAX_SITES_SEARCHED ? [] : context.sites.flatMap((site) => site.node.children).filter(isTwin);
  return twins.length > MAX_TWINS ? [] : [...new Set(node ? [node, ...twins] : twins)];
}
