// Spells the fix of a live object as commands for the user to run. Nothing here runs them.
import { ClusterScope, CONTROLLERS } from '../kubernetes/cluster/cluster-scope';
import { calledServicesOf } from '../kubernetes/cluster/called-services';
import { commandLine, kubectlFor } from '../kubernetes/cluster/kubectl';
import { identityOf } from '../kubernetes/cluster/live-paths';
import { clusterOf, liveResource } from '../kubernetes/cluster/questions';
import { resourceName } from '../kubernetes/cluster/served-api';
import { workloadsBehind } from '../kubernetes/tls/mounted-secrets';
import { referencesOf } from '../kubernetes/references/references';
import { Resource } from '../kubernetes/resource';
import { Pem } from '../pki/value';
import type { Database } from '../project/database';
import { textOf } from '../project/files';
import type { Shell } from '../protocol/cluster';
import { literalDialect } from '../text/dialects';
import { applyEdits, type FileEdit } from '../text/edit/file-edits';
import { Source } from '../text/source';
import type { Node } from '../text/tree';
import { printable } from '../text/wording';
import { parseDocument } from '../text/yaml/parse';
import { groupBy } from '../util/grouping';
import type { Finding } from './finding';
import { provenTogether } from './fix-proof';

interface Operation {
  readonly op: 'test' | 'add' | 'replace' | 'remove';
  readonly path: string;
  readonly value?: unknown;
}

/** The patches that mend a finding, and those of `all` with the same cause; then the restarts that they need. */
export function kubectlCommand(
  db: Database,
  finding: Finding,
  all: readonly Finding[],
  shell: Shell,
): string | undefined {
  const cluster = clusterOf(db);
  const fix = identityOf(finding.file) && finding.fixes[0];
  if (!cluster || !fix) return undefined;
  const batch =
    fix.batch === undefined
      ? [fix]
      : all.flatMap(({ fixes }) => fixes.find((other) => other.batch === fix.batch) ?? []);
  const byObject = groupBy(
    provenTogether(db, batch).flatMap(({ edits }) => edits),
    ({ file }) => file,
  );
  const changes = [...byObject].map(([file, edits]) => changeOf(db, file, edits));
  if (!changes.every((change) => change !== undefined)) return undefined;

  const kubectl = ({ apiVersion = '', kind = '', namespace, name }: Resource, verb: string[], ...flags: string[]) => [
    ...kubectlFor(cluster),
    ...(namespace === undefined ? [] : [`--namespace=${namespace}`]),
    ...verb,
    `${resourceName(cluster.api.exactly(apiVersion, kind)!)}/${name}`,
    ...flags,
  ];
  const scope = new ClusterScope(db, cluster);
  const workloads = new Set(changes.flatMap(({ before, after }) => workloadsToRestart(scope, before, after)));
  const spelled = shell === 'posix' ? JSON.stringify : withoutDoubleQuotes;
  const commands = [
    ...changes.map(({ before, patch }) => kubectl(before, ['patch'], '--type=json', `--patch=${spelled(patch)}`)),
    ...[...workloads]
      .filter(({ kind = '' }) => CONTROLLERS.includes(kind))
      .map((workload) => kubectl(workload, ['rollout', 'restart'])),
  ];
  // Control characters could end a paste early, whatever the quoting.
  if (commands.flat().some((word) => printable(word) !== word)) return undefined;
  return commands.map((words) => commandLine(words, shell)).join(shell === 'posix' ? ' && ' : '; ');
}

function changeOf(
  db: Database,
  file: string,
  edits: readonly FileEdit[],
): { before: Resource; after: Resource; patch: Operation[] } | undefined {
  const before = db.get(liveResource, file);
  const { root } = parseDocument(new Source(file, applyEdits(textOf(db, file) ?? '', edits), literalDialect));
  if (!before || !root) return undefined;
  const patch = operations(before.root, root, '');
  const showsSecret =
    before.kind === 'Secret' && !patch.every(({ op, value }) => op === 'remove' || holdsOnlyCertificates(value));
  return showsSecret || patch.length === 0 ? undefined : { before, after: new Resource(root), patch };
}

/** A JSON patch. It tests the name of each list item that it changes, and so fails if the list has been reordered since. */
function operations(before: Node, after: Node, path: string): Operation[] {
  const below = (key: string | number) => `${path}/${String(key).replaceAll('~', '~0').replaceAll('/', '~1')}`;
  if (before.kind === 'map' && after.kind === 'map') {
    return [
      ...before.fields
        .filter(({ name }) => !after.field(name))
        .map(({ name }): Operation => ({ op: 'remove', path: below(name) })),
      ...after.fields.flatMap((field): Operation[] => {
        const old = before.field(field.name);
        return old
          ? operations(old, field, below(field.name))
          : [{ op: 'add', path: below(field.name), value: field.toJSON() }];
      }),
    ];
  }
  if (before.kind === 'list' && after.kind === 'list' && before.items.length === after.items.length) {
    return before.items.flatMap((item, index): Operation[] => {
      const changes = operations(item, after.items[index]!, below(index));
      const name = item.get('name')?.string;
      return changes.length > 0 && name !== undefined
        ? [{ op: 'test', path: `${below(index)}/name`, value: name }, ...changes]
        : changes;
    });
  }
  return before.kind === 'scalar' && after.kind === 'scalar' && before.value === after.value
    ? []
    : [{ op: 'replace', path, value: after.toJSON() }];
}

function holdsOnlyCertificates(value: unknown): boolean {
  const text = typeof value === 'string' ? Buffer.from(value, 'base64').toString('latin1') : '';
  return (
    new Pem(text).certificateBlocks.length > 0 &&
    text.replace(/-----BEGIN CERTIFICATE-----[\w+/=\s]+-----END CERTIFICATE-----/g, '').trim() === ''
  );
}

/** A pod may go on serving an older certificate than its Secret holds, which a new caBundle would then refuse. */
function workloadsToRestart(scope: ClusterScope, before: Resource, after: Resource): Resource[] {
  if (before.kind === 'Secret') {
    const mounts = (workload: Resource) =>
      referencesOf(workload).some(({ kind, name }) => kind === 'Secret' && name === before.name);
    return CONTROLLERS.flatMap((kind) => scope.all(kind, 'apps', before.namespace ?? '').resources).filter(mounts);
  }
  const old = calledServicesOf(before);
  const bundleBeside = ({ node }: (typeof old)[number]) => node.parent?.parent?.get('caBundle')?.text;
  const mended = calledServicesOf(after).filter(
    (call, index) => old[index] && bundleBeside(call) !== bundleBeside(old[index]),
  );
  return mended.flatMap((call) => workloadsBehind(scope, call));
}

/** kubectl also reads a patch as YAML. Windows PowerShell would drop the double quotes of JSON on the way. */
function withoutDoubleQuotes(value: unknown): string {
  if (typeof value === 'string') return `'${value.replaceAll("'", "''")}'`;
  if (Array.isArray(value)) return `[${value.map(withoutDoubleQuotes).join(', ')}]`;
  if (typeof value !== 'object' || value === null) return String(value);
  return `{${Object.entries(value)
    .map(([key, member]) => `${withoutDoubleQuotes(key)}: ${withoutDoubleQuotes(member)}`)
    .join(', ')}}`;
}
