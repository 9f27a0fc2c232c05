import { reportWrongTypes } from '../schema/wrong-type';
import { kubeletExample } from '../shared/examples';
import { goDuration, reportForm } from '../shared/value-forms';
import { argumentHolders } from './arguments';
import { kubeadmRule, sites } from './configuration';

export const wrongType = kubeadmRule({
  id: 'kubeadm/wrong-type',
  severity: 'error',
  summary: 'A value in a kubeadm, kubelet or kube-proxy configuration has another type than its field takes.',
  why: 'The file cannot be decoded. A bare `1.30` is a number and a bare `no` a boolean; quotes make them strings. Durations know no days.',
  prevents: ['cannot unmarshal number into Go struct field', 'time: unknown unit'],
  fixes: 'safe',
  example: kubeletExample('maxPods: «"200"»'),
  check(root, context) {
    const holders = argumentHolders(root);
    const own = context.once(sites).filter(({ parent }) => !parent || !holders.includes(parent.node));
    reportWrongTypes(own, context.report);
    for (const { node, schema } of own) if (schema.format === 'duration') reportForm(node, goDuration, context.report);
  },
});
