import type { Change } from '../../kubernetes/cluster/changes';
import { twinOf } from '../../kubernetes/cluster/cluster-scope';
import { IMMUTABLE_FIELDS } from '../../kubernetes/cluster/immutable-fields';
import { liveDigests } from '../../kubernetes/cluster/questions';
import { digestOf } from '../../kubernetes/cluster/secret-digest';
import type { Resource } from '../../kubernetes/resource';
import { secretFields } from '../../kubernetes/secret-fields';
import type { Database } from '../../project/database';
import { decodeBase64 } from '../../text/base64';
import type { Node } from '../../text/tree';
import { quote, show } from '../../text/wording';
import { resourceRule } from '../rule';

const FROZEN = 'field is immutable when `immutable` is set';

/** The tools that read these delete the object and make it anew. */
const RECREATED_BY: Readonly<Record<string, RegExp>> = {
  'helm.sh/hook': /./,
  'argocd.argoproj.io/hook': /./,
  'argocd.argoproj.io/sync-options': /Force=true/,
  'kustomize.toolkit.fluxcd.io/force': /^enabled$/i,
};

export const immutableField = resourceRule({
  id: 'cluster/immutable-field',
  severity: 'error',
  summary: 'A file changes a field that cannot change once its object exists.',
  why: `The file is valid by itself, and fails only against the object that the cluster already has: an upgrade stops halfway. Keep the old value,
give the object a new name, or delete it first.`,
  prevents: ['field is immutable', 'may not change once set', 'cannot change roleRef', 'updates to statefulset spec for fields other than'],
  kinds: [...Object.keys(IMMUTABLE_FIELDS).map((key) => key.split(' ')[1]!), 'ConfigMap'],
  example: { files: {} },
  check({ db, resource, scope, report }) {
    const found = twinOf(scope, resource);
    if (!found || isRecreated(resource)) return;
    const { twin, isAssumed } = found;
    const refuse = (field: string, change: Change, what: string, phrase: string) => {
      const assumption = isAssumed ? ` The file names no namespace, so the context's was taken.` : '';
      report(change.written, `${field} cannot change on the live ${twin.label}: ${what} ("${phrase}").${assumption}`, {
        uncertain: isAssumed,
        related: [{ at: change.removed ?? change.stored ?? twin.location, message: 'In the cluster' }],
      });
    };
    for (const field of IMMUTABLE_FIELDS[`${resource.group} ${resource.kind}`] ?? []) {
      const [written] = resource.root.select(field.path);
      const change = written && field.compare(written, twin.root.select(field.path)[0], { written: resource.root, stored: twin.root });
      if (change) refuse(field.path, change, describe(change, written), field.phrase);
    }
    if (twin.root.get('immutable')?.boolean !== true) return;
    const flag = resource.root.get('immutable');
    if (flag?.boolean === false) refuse('immutable', { written: flag, stored: twin.root.get('immutable') }, 'it is true there', FROZEN);
    for (const written of resource.kind === 'Secret' ? changedSecretValues(db, resource, twin) : changedValues(resource, twin)) {
      const stored = twin.root.at(written.parent?.name === 'binaryData' ? 'binaryData' : 'data', written.name!);
      refuse('The data', { written, stored }, `the key ${quote(written.name!)} ${stored ? 'has another value' : 'is absent'} there`, FROZEN);
    }
  },
});

function isRecreated(resource: Resource): boolean {
  return Object.entries(RECREATED_BY).some(([name, pattern]) => pattern.test((resource.annotation(name) ?? resource.root.at('metadata', 'labels', name))?.text ?? ''));
}

function describe({ written, stored, removed }: Change, field: Node): string {
  const subject = written === field ? 'it' : written.name === undefined ? 'this item' : quote(written.name);
  if (removed) return `${subject} also has ${removed.name === undefined ? 'a further item' : quote(removed.name)} there`;
  if (!stored) return `${subject} is absent there`;
  // The live value takes the written one's secrecy: only the file knows what a redactor must hide.
  return show(written) === 'the value' ? `${subject} has another value there` : `${subject} is ${show(stored)} there, not ${show(written)}`;
}

function changedValues({ root }: Resource, twin: Resource): Node[] {
  const differs = (field: string, { name = '', string }: Node) =>
    string !== undefined && twin.root.at(field, name)?.text !== (field === 'binaryData' ? string.replace(/[\r\n]/g, '') : string);
  return ['data', 'binaryData'].flatMap((field) => root.select(`${field}.*`).filter((value) => !value.hasUnknownName && differs(field, value)));
}

function changedSecretValues(db: Database, secret: Resource, twin: Resource): Node[] {
  const digests = db.get(liveDigests, twin.file) ?? {};
  return secretFields(secret).flatMap(({ node, encoding }) => {
    const bytes = node.string === undefined || node.hasUnknownName ? undefined : encoding === 'base64' ? decodeBase64(node.string) : Buffer.from(node.string);
    return bytes && digests[node.name!] !== digestOf(bytes) ? [node] : [];
  });
}
