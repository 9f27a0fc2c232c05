import { all, listOf, mapOf, object, STRING } from '../../schema/compact';
import { sitesOf } from '../../schema/walk';
import { renameKey, replaceValue } from '../../text/edit/edits';
import type { Node } from '../../text/tree';
import { quote, show } from '../../text/wording';
import { type ReportFn, safeFix } from '../rule';
import { reportWrongTypes } from '../schema/wrong-type';
import { kubeadmExample } from '../shared/examples';
import { argumentHolders, argumentsAsList, argumentsAsMap, argumentsIn } from './arguments';
import { apiVersionOf, kubeadmRule, V1BETA4 } from './configuration';

const SHAPES = {
  list: {
    noun: 'a list',
    content: 'of items with "name" and "value"',
    schema: listOf(object(all(STRING, 'name value'))),
    convert: argumentsAsList,
  },
  map: { noun: 'a mapping', content: 'from names to values', schema: mapOf(STRING), convert: argumentsAsMap },
};

export const extraArgs = kubeadmRule({
  id: 'kubeadm/extra-args',
  severity: 'error',
  summary: 'Extra arguments are not written as the API version wants them.',
  why:
    '`extraArgs` and `kubeletExtraArgs` are mappings in v1beta3 and lists of `name` and `value` in v1beta4, and every value is a string. ' +
    'kubeadm puts `--` before each name itself: it lets a name with dashes pass, and the component then does not start.',
  prevents: ['cannot unmarshal object into Go struct field', 'argument has no name', 'bad flag syntax'],
  fixes: 'safe',
  kinds: ['InitConfiguration', 'ClusterConfiguration', 'JoinConfiguration'],
  example: kubeadmExample(`
    apiServer:
      «extraArgs»:
        audit-log-maxage: "30"`),
  check(root, { report }) {
    const apiVersion = apiVersionOf(root);
    for (const holder of argumentHolders(root)) {
      reportArgumentShape(holder, apiVersion === V1BETA4 ? 'list' : 'map', apiVersion, report);
      reportDashedNames(holder, report);
      for (const item of holder.items) {
        const name = item.get('name');
        if ((item.kind === 'map' || item.isNull) && (!name || name.string === ''))
          report(item, 'This argument has no name.');
      }
    }
  },
});

/** Reports extra arguments that are not written as an API version wants them. */
export function reportArgumentShape(holder: Node, wanted: 'list' | 'map', version: string, report: ReportFn): void {
  if (holder.isUnknown) return;
  const { noun, content, schema, convert } = SHAPES[wanted];
  if (holder.kind === wanted) return reportWrongTypes(sitesOf(holder, schema), report);
  const edits = holder.kind === 'scalar' ? undefined : convert(holder);
  const found = { map: 'object', list: 'array', scalar: holder.type }[holder.kind];
  const demand = `In ${version}, ${quote(holder.name ?? '')} is ${noun} ${content}`;
  report(holder, `${demand}, not ${show(holder)} (cannot unmarshal ${found}).`, {
    fix: safeFix(`Convert to ${noun}`, edits, 'Convert all extra arguments'),
  });
}

export function reportDashedNames(holder: Node, report: ReportFn): void {
  for (const { name, nameAt, node } of argumentsIn(holder)) {
    if (!name?.startsWith('-')) continue;
    const [bare = '', ...value] = name.replace(/^-+/, '').split('=');
    const edits = holder.kind === 'map' ? renameKey(node, bare) : replaceValue(node.get('name')!, bare);
    const fault = `kubeadm adds "--" itself, so the name of ${quote(bare)} must have no dashes before it`;
    report(nameAt, `${fault} (bad flag syntax).`, {
      severity: 'warning',
      fix: bare && value.length === 0 ? safeFix('Remove the dashes', edits) : undefined,
    });
  }
}
