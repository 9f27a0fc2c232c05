// Constraints on the form of names, as values and as keys.
import * as forms from '../../../kubernetes/api/names';
import { hasForm, type NameForm } from '../../../kubernetes/api/names';
import { nameOf, type Site } from '../../../schema/walk';
import { combine, renameKey, replaceValue } from '../../../text/edit/edits';
import type { Node } from '../../../text/tree';
import { quote, show } from '../../../text/wording';
import { unsafeFix, type Fix } from '../../rule';
import { each } from './collections';
import { all, type Constraint } from './spec';
import type { Validator } from './validator';
import { memberSite, textOf } from './reading';
import { portNumber } from './values';

const MAX_SITES_SEARCHED = 2000;
const MAX_RENAMED = 50;

export function named(form: NameForm): Constraint {
  return (site, validator) => {
    const text = textOf(site.node);
    const fault = text === undefined ? undefined : form.fault(text);
    if (fault === undefined) return;
    validator.refuse('name', site, `${nameOf(site)} must be ${form.title}`, {
      found: `but ${show(site.node)} is not: ${fault}`,
      fix: valueFix(site, form, validator),
    });
  };
}

export function keysNamed(form: NameForm): Constraint {
  return (site, validator) => {
    for (const field of site.node.fields) {
      const fault = form.fault(field.name);
      if (fault === undefined || field.isNull || field.hasUnknownName) continue;
      validator.refuse('name', memberSite(site, field), `a key of ${nameOf(site)} must be ${form.title}`, {
        found: `but ${quote(field.name)} is not: ${fault}`,
        at: field.key,
        fix: keyFix(field.name, form, validator),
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

export const withOptionalFinalDot = (form: NameForm): NameForm => variantOf(form, (text) => text.replace(/\.$/, ''));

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
export const kindName = named(anyCase(forms.dns1035Label));
export const labels = all(keysNamed(forms.qualifiedName), each(labelValue));

/** `extraFault` is asked about a subdomain that has enough segments. */
function domainOf(least: number, extraFault?: (segments: string[]) => string | undefined): NameForm {
  return {
    title: `a domain with at least ${least} segments`,
    fault(domain) {
      const segments = domain.split('.');
      const fault = segments.length < least ? `it has ${segments.length}` : extraFault?.(segments);
      return forms.dnsSubdomain.fault(domain) ?? fault;
    },
  };
}

export const webhookName = named(domainOf(3));
export const fullyQualifiedDomain = named(
  withOptionalFinalDot(
    domainOf(2, (segments) =>
      segments.some(({ length }) => length > 63) ? 'a segment has more than 63 characters' : undefined,
    ),
  ),
);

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

/** The first of some ever bolder respellings that has the form. */
function nearestName(text: string, form: NameForm): string | undefined {
  const bare = text.trim().replace(/^https?:\/\/([^/:]+).*/, '$1');
  const dashed = (foreign: RegExp, from: string) => from.replace(foreign, '-').replace(/^[-_.]+|[-_.]+$/g, '');
  const lower = bare.toLowerCase();
  return [bare, lower, dashed(/[^\w.-]+/g, bare), dashed(/[^a-z\d.]+/g, lower), dashed(/[^a-z\d]+/g, lower)].find(
    (guess) => guess !== '' && hasForm(guess, form),
  );
}

/** What refers to the name within the object is renamed with it. */
function valueFix({ node }: Site, form: NameForm, validator: Validator): Fix | undefined {
  const meant = nearestName(node.text, form);
  if (meant === undefined || show(node) !== quote(node.text)) return undefined;
  const isUse = (other: Node) =>
    other.string === node.text && !other.traits?.aliasOf && (other.name === node.name || other.name === 'port');
  return unsafeFix(
    `Change to "${meant}"`,
    combine(...usesInObject(node, validator, isUse).map((use) => replaceValue(use, meant))),
  );
}

function keyFix(key: string, form: NameForm, validator: Validator): Fix | undefined {
  const meant = nearestName(key, form);
  const fields = usesInObject(undefined, validator, ({ name }) => name === key);
  if (meant === undefined || fields.some(({ parent }) => parent?.field(meant))) return undefined;
  return unsafeFix(`Change to "${meant}"`, combine(...fields.map((field) => renameKey(field, meant))));
}

function usesInObject(node: Node | undefined, { context }: Validator, isUse: (other: Node) => boolean): Node[] {
  const uses =
    context.sites.length > MAX_SITES_SEARCHED ? [] : context.sites.flatMap((site) => site.node.children).filter(isUse);
  return uses.length > MAX_RENAMED ? [] : [...new Set(node ? [node, ...uses] : uses)];
}
