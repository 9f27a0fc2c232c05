// The keys that a scope files its objects under.
import { outputsOf } from '../references/outputs';
import { sharedReferencesOf } from '../references/references';
import { hasUnknownLabels, podLabelsOf } from '../workloads/pods';
import type { Resource } from '../resource';
import { remember } from '../../util/memo';

export const kindKey = remember((kind) => `kind ${kind}`);
export const nameKey = (kind: string, name: string) => `name ${kind} ${name}`;
export const unknownNameKey = remember((kind) => `unnamed ${kind}`);
export const podLabelKey = (key: string, value: string) => `pod ${key}=${value}`;
export const serviceLabelKey = (key: string, value: string) => `service ${key}=${value}`;
/** Only for references to what a whole cluster shares. */
export const referrerKey = (kind: string, name: string) => `refers ${kind} ${name}`;
export const UNKNOWN_LABELS_KEY = 'unlabelled';
export const definitionKey = remember((group) => `defines ${group}`);

/** The API group that a CRD adds a kind to. */
export function definedGroupOf({ kind, root }: Resource): string | undefined {
  return kind === 'CustomResourceDefinition' ? root.at('spec', 'group')?.string : undefined;
}

/** An object that makes others is filed under their names too. */
export function keysOf(resource: Resource): string[] {
  const { kind, name } = resource;
  if (kind === undefined) return [];
  const keys = [kindKey(kind)];
  if (name !== undefined) keys.push(nameKey(kind, name));
  else if (unknownNameOf(resource) !== undefined) keys.push(unknownNameKey(kind));
  for (const label of podLabelsOf(resource)?.fields ?? []) keys.push(podLabelKey(label.name, label.text));
  if (kind === 'Service')
    for (const label of resource.root.select('metadata.labels.*')) keys.push(serviceLabelKey(label.name!, label.text));
  if (hasUnknownLabels(resource)) keys.push(UNKNOWN_LABELS_KEY);
  const definedGroup = definedGroupOf(resource);
  if (definedGroup !== undefined) keys.push(definitionKey(definedGroup));
  for (const output of outputsOf(resource)) {
    const key = output.isUnknownName ? unknownNameKey(output.kind) : nameKey(output.kind, output.name);
    if (!keys.includes(key)) keys.push(key);
  }
  for (const link of sharedReferencesOf(resource)) {
    const key = referrerKey(link.kind, link.name);
    if (!keys.includes(key)) keys.push(key);
  }
  return keys;
}

/** The texts, with their placeholders, of the unknown names that a resource gives to objects of a kind. */
export function namePatternsOf(resource: Resource, kind: string): string[] {
  const own = resource.kind === kind ? unknownNameOf(resource) : undefined;
  return own === undefined
    ? outputsOf(resource).flatMap((output) => (output.kind === kind && output.isUnknownName ? [output.name] : []))
    : [own];
}

function unknownNameOf({ root, isUnreadable }: Resource): string | undefined {
  const metadata = root.get('metadata');
  const name = metadata?.isUnknown ? metadata : metadata?.get('name');
  if (name?.isUnknown) return name.text;
  return isUnreadable && name?.string === undefined ? '' : undefined;
}

const FIRST_PLACEHOLDER = /[^a-z\d.:-]/;
const LITERAL_ENDING = /(?:[})]|\$\w+(?!\w))([a-z\d.:-]*)$/;

/** The text that stands before a pattern's first placeholder and after its last. */
function literalEnds(pattern: string): [start: string, end: string] {
  return [
    pattern.slice(0, Math.max(0, pattern.search(FIRST_PLACEHOLDER))),
    LITERAL_ENDING.exec(pattern.slice(-300))?.[1] ?? '',
  ];
}

export function fitsPattern(name: string, pattern: string): boolean {
  const [start, end] = literalEnds(pattern);
  return name.startsWith(start) && name.endsWith(end);
}
