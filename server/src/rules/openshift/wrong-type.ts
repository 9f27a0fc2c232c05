import { reportWrongTypes } from '../schema/wrong-type';
import { installConfigExample } from '../shared/examples';
import { installConfigRule, sites } from './install-config';

export const wrongType = installConfigRule({
  id: 'openshift/wrong-type',
  severity: 'error',
  summary: 'A value in install-config.yaml has another type than its field takes.',
  why: 'The installer cannot decode the file. `compute` is a list while `controlPlane` is not, and the items of `serviceNetwork` are bare CIDRs.',
  prevents: ['failed to unmarshal install-config.yaml', 'cannot unmarshal object into Go struct field'],
  fixes: 'safe',
  example: installConfigExample(`
    controlPlane:
      name: master
      replicas: «"3"»`),
  check(_root, context) {
    // The installer's reader turns a number or a boolean into the string that a field wants.
    const strict = context.once(sites).filter(({ node, schema }) => schema.type !== 'string' || node.kind !== 'scalar');
    reportWrongTypes(strict, context.report);
  },
});
