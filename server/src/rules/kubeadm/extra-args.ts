import { renameKey, replaceValue } from '../../text/edit/edits';
import type { Node } from '../../text/tree';
import { quote } from '../../text/wording';
import { safeFix, type RuleContext } from '../rule';
import { kubeadmExample } from '../shared/examples';
import { reportArgumentShape } from './argument-shape';
import { argumentHolders, argumentsIn } from './arguments';
import { apiVersionOf, kubeadmRule, V1BETA4 } from './configuration';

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

export function reportDashedNames(holder: Node, report: RuleContext['report']): void {
  for (const { name, nameAt, node } of argumentsIn(holder)) {
    if (!name?.startsWith('-')) continue;
    const [bare = '', ...value] = name.replace(/^-+/, '').split('=');
    const edits = holder.kind === 'map' ? renameKey(node, bare) : replaceValue(node.get('name')!, bare);
    report(
      nameAt,
      `kubeadm adds "--" itself, so the name of ${quote(bare)} must have no dashes before it (bad flag syntax).`,
      {
        severity: 'warning',
        fix: bare && value.length === 0 ? safeFix('Remove the dashes', edits) : undefined,
      },
    );
  }
}
