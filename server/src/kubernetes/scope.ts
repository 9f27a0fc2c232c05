import type { Database } from '../project/database';
import { podTemplateOf } from './pods';
import type { Resource } from './resource';

/** What answers a reference. */
export interface Match {
  /** The nearest candidates. When several tie, a finding must hold for all. */
  readonly resources: readonly Resource[];
  /** A nearest candidate is encrypted, generated or unreadable, so nothing can be said. `resources` is then empty. */
  readonly isUnknown: boolean;
  /** They lie outside the asking document's folder tree: report with `uncertain`. */
  readonly isDistant: boolean;
}

export interface Reference {
  readonly kind: string;
  readonly name: string;
  /** Left out, here or in a candidate, it matches any. */
  readonly namespace?: string | undefined;
  /** Left out, it matches any. */
  readonly group?: string | undefined;
}

export const NO_MATCH: Match = { resources: [], isUnknown: false, isDistant: false };
export const UNKNOWN_MATCH: Match = { resources: [], isUnknown: true, isDistant: false };

/** What deploys together with an object, seen from that object. */
export abstract class Scope {
  /** What messages call it, such as an overlay's folder. Loose files have no name. */
  abstract readonly name: string | undefined;

  /** The nearest objects that are filed under a key and pass a test. */
  protected abstract nearest(key: string, accepts: (candidate: Resource) => boolean): Match;

  /** The object with a name. */
  find({ kind, name, namespace, group }: Reference): Match {
    const match = this.nearest(nameKey(kind, name), (candidate) => mayShareNamespace(candidate, namespace) && (group === undefined || candidate.kind !== kind || candidate.group === group));
    return match.resources.some((candidate) => candidate.kind !== kind || candidate.isEncrypted || candidate.isUnreadable) ? UNKNOWN_MATCH : match;
  }

  /** The workloads whose pods carry all these labels. */
  podsWith(labels: readonly (readonly [string, string])[], namespace: string | undefined): Match {
    const [first] = labels;
    if (!first) return NO_MATCH;
    const match = this.nearest(podLabelKey(...first), (candidate) => {
      const own = podTemplateOf(candidate)?.at('metadata', 'labels');
      return mayShareNamespace(candidate, namespace) && labels.every(([key, value]) => own?.get(key)?.text === value);
    });
    return match.resources.some(({ isUnreadable }) => isUnreadable) ? UNKNOWN_MATCH : match;
  }

  /** The nearest objects of a kind that pass a test. Prefer `find`: this is rerun when any of the kind changes. */
  ofKind(kind: string, accepts: (candidate: Resource) => boolean = () => true): Match {
    return this.nearest(kindKey(kind), (candidate) => !candidate.isUnreadable && accepts(candidate));
  }
}

/** An object in one of its scopes: the unit that rules are run on, and rerun on. */
export interface Placement {
  readonly resource: Resource;
  scopeIn(db: Database): Scope;
}

export function mayShareNamespace(candidate: Resource, namespace: string | undefined): boolean {
  return namespace === undefined || candidate.namespace === undefined || candidate.namespace === namespace;
}

/** The keys that a scope files an object under. One that makes a Secret stands in for it. */
export function keysOf(resource: Resource): string[] {
  const { kind, name } = resource;
  if (kind === undefined) return [];
  const keys = [kindKey(kind)];
  if (name !== undefined) keys.push(nameKey(kind, name));
  for (const label of podTemplateOf(resource)?.at('metadata', 'labels')?.fields ?? []) keys.push(podLabelKey(label.name, label.text));
  const secret = generatedSecretName(resource);
  if (secret !== undefined) keys.push(nameKey('Secret', secret));
  return keys;
}

function generatedSecretName(resource: Resource): string | undefined {
  const { kind, name, root } = resource;
  if (kind === 'Certificate') return root.at('spec', 'secretName')?.string;
  if (kind === 'SealedSecret') return root.at('spec', 'template', 'metadata', 'name')?.string ?? name;
  if (kind === 'ExternalSecret') return root.at('spec', 'target', 'name')?.string ?? name;
  return kind === 'Service' ? resource.annotation('service.beta.openshift.io/serving-cert-secret-name')?.string : undefined;
}

const kindKey = (kind: string) => `kind ${kind}`;
const nameKey = (kind: string, name: string) => `name ${kind} ${name}`;
const podLabelKey = (key: string, value: string) => `pod ${key}=${value}`;
