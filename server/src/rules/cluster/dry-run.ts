import { FilesOverCluster } from '../../kubernetes/cluster/cluster-scope';
import { dryRunVerdicts } from '../../kubernetes/cluster/questions';
import { submissionOf } from '../../kubernetes/cluster/submission';
import type { Resource } from '../../kubernetes/resource';
import type { Span } from '../../text/source';
import type { Node } from '../../text/tree';
import { resourceRule } from '../rule';

export const dryRun = resourceRule({
  id: 'cluster/dry-run',
  severity: 'error',
  summary: 'The cluster refused an object in a server-side dry run.',
  why: `Only the cluster knows its admission webhooks, policies and quotas. With \`--dry-run\` each object is submitted without being stored, and
each refusal is put on the field that it names, or else on the object's name. The server's warnings are shown as info.`,
  prevents: ['admission webhook "NAME" denied the request', 'is invalid', 'field not declared in schema'],
  example: { files: {} },
  check({ db, resource, scope, report, notChecked }) {
    const verdicts = scope instanceof FilesOverCluster ? db.get(dryRunVerdicts, undefined) : undefined;
    const verdict = verdicts?.size ? verdicts.get(submissionOf(resource)) : undefined;
    if (!verdict) return;
    if (verdict.notChecked !== undefined) notChecked(`dry run: ${verdict.notChecked}`);
    for (const { field, message } of verdict.refusals)
      report(placeOf(resource, field), `Refused in a dry run: ${message}`);
    for (const warning of verdict.warnings) {
      const field = /^[\w.[\]]+(?=: )/.exec(warning)?.[0];
      report(placeOf(resource, field), `The cluster warns: ${warning}`, { severity: 'info' });
    }
  },
});

/** The deepest written value on a path such as `spec.ports[0].port`, `data[a.b]` or `.spec.containers[name="web"].image`. */
function placeOf({ root, location }: Resource, field = ''): Node | Span {
  let node = root;
  for (let rest = field; ;) {
    const step = nextStep(node, rest.replace(/^\./, ''));
    if (!step) return node === root ? location : node;
    [node, rest] = step;
  }
}

function nextStep(node: Node, path: string): [Node, string] | undefined {
  const [bracket, inner = ''] = /^\[([^\]]*)\]/.exec(path) ?? [];
  // Keys may hold dots, so the longest that fits is taken.
  const fits = ({ name = '' }: Node) =>
    name !== '' && path.startsWith(name) && /^($|[.[])/.test(path.slice(name.length));
  const child = bracket
    ? memberAt(node, inner)
    : node.fields.filter(fits).sort((a, b) => b.name.length - a.name.length)[0];
  // The server copies some fields into a list, as `clusterIP` into `clusterIPs`, and then blames the list.
  const singular = child ? undefined : node.field(/^\w+(?=s\b)/.exec(path)?.[0] ?? '');
  if (singular) return [singular, ''];
  return child && [child, path.slice((bracket ?? child.name!).length)];
}

function memberAt(node: Node, selector: string): Node | undefined {
  if (node.kind === 'map') return node.field(selector);
  if (/^\d+$/.test(selector)) return node.items[Number(selector)];
  const keys = [...selector.matchAll(/([\w-]+)="?([^",]*)/g)];
  return keys.length > 0
    ? node.items.find((item) => keys.every(([, key = '', value]) => (item.get(key)?.text ?? value) === value))
    : undefined;
}
