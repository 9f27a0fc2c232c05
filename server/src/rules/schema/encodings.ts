// Strings that the server decodes further: quantities, base64 and times.
import { isQuantity } from '../../values/quantity';
import { isMisencodedPem } from '../../pki/repair';
import { nameOf, type Site } from '../../schema/walk';
import { base64Fault } from '../../values/base64';
import { replaceValue } from '../../text/edit/edits';
import type { Node } from '../../text/tree';
import { show } from '../../text/wording';
import { changeTo, type Fix, type ResourceContext, unsafeFix } from '../rule';

const TIME =
  /^(\d{4})-(\d\d)-(\d\d)T(?:[01]?\d|2[0-3]):[0-5]\d:[0-5]\d([.,]\d+)?(?:Z|[-+](?:[01]\d|2[0-4]):(?:[0-5]\d|60))$/;
const UNIT_WORDS: readonly [RegExp, string][] = [
  [/^(cores?|v?cpus?|b|bytes?)$/i, ''],
  [/^(millicores?|mcpu)$/i, 'm'],
];

export function reportBadEncodings(context: ResourceContext): void {
  for (const site of context.sites) {
    const { type, format } = site.schema;
    if (type !== 'quantity' && (type !== 'string' || format === undefined)) continue;
    const text = site.node.string;
    if (text === undefined) continue;
    if (type === 'quantity') checkQuantity(site, text, context);
    else if (format === 'byte') checkBase64(site, text, context);
    else if (format?.startsWith('date-time')) checkTime(site, text, context);
  }
}

/** `nameOf`, for the start of a sentence. */
export const subjectOf = (site: Site): string => nameOf(site).replace(/^a/, 'A');

export function base64Fix(node: Node): Fix | undefined {
  return unsafeFix('Encode the value in base64', replaceValue(node, Buffer.from(node.text).toString('base64')));
}

function checkQuantity(site: Site, text: string, { report }: ResourceContext): void {
  if (isQuantity(text)) return;
  const demand = `${subjectOf(site)} must be a quantity such as 250m, 1.5 or 512Mi`;
  const guesses = quantitiesMeant(text).filter(isQuantity);
  report(site.node, `${demand}, but it is ${show(site.node)} (quantities must match the regular expression).`, {
    fix: guesses.map((meant) => changeTo(site.node, meant)),
  });
}

/** `512MB` may mean `512Mi` or `512M`. */
function quantitiesMeant(text: string): string[] {
  const [, amount, unit = ''] = /^(\d+(?:\.\d+)?) ?([a-z]+)$/i.exec(text) ?? [];
  if (amount === undefined) return [];
  const [, prefix, binary] = /^([KMGTPE])(I)?B?$/.exec(unit.toUpperCase()) ?? [];
  if (prefix) return [`${amount}${prefix}i`, ...(binary ? [] : [amount + prefix.replace('K', 'k')])];
  return UNIT_WORDS.filter(([word]) => word.test(unit)).map(([, suffix]) => amount + suffix);
}

function checkBase64(site: Site, text: string, { report, resource }: ResourceContext): void {
  const offset = base64Fault(text);
  const isSecretData = resource.kind === 'Secret';
  // The certificate rules report these, and know how to mend them.
  if (offset === undefined || ((isSecretData || site.node.name === 'caBundle') && isMisencodedPem(text))) return;
  const advice = isSecretData ? ' Plain text belongs in "stringData".' : '';
  const fact = `${subjectOf(site)} must be base64 (illegal base64 data at input byte ${offset}).`;
  report(site.node, fact + advice, { fix: base64Fix(site.node) });
}

function checkTime(site: Site, text: string, { report }: ResourceContext): void {
  const isMicro = site.schema.format === 'date-time-micro';
  const [, year, month, day, fraction = ''] = TIME.exec(text) ?? [];
  const date = new Date(0);
  date.setUTCFullYear(Number(year), Number(month) - 1, Number(day));
  if (date.getUTCMonth() === Number(month) - 1 && (!isMicro || fraction.length === 7)) return;
  const example = `2025-01-31T10:00:00${isMicro ? '.000000' : ''}Z`;
  report(
    site.node,
    `${subjectOf(site)} must be a time such as ${example}, but it is ${show(site.node)} (parsing time).`,
  );
}
