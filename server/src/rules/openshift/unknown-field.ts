import { unknownFieldsIn } from '../schema/unknown-field';
import { installConfigExample } from '../shared/examples';
import { installConfigRule, sites } from './install-config';

export const unknownField = installConfigRule({
  id: 'openshift/unknown-field',
  severity: 'warning',
  summary: 'install-config.yaml has a field that the installer does not know.',
  why: 'The installer logs one line and goes on with the default, so a misspelt network or proxy shows only when the cluster does not come up.',
  prevents: ['failed to parse first occurrence of unknown field'],
  fixes: 'unsafe',
  example: installConfigExample(`
    networking:
      «machineNetworks»:
        - cidr: 192.168.40.0/24`),
  check(_root, context) {
    for (const { field, fault, advice = '', fix } of unknownFieldsIn(context.once(sites), 'install-config.yaml')) {
      // The platforms gain and lose settings with almost every release.
      const mayBeOfOtherRelease = !advice && /(^|\.)platform\.\w+\./.test(field.path);
      const outcome = mayBeOfOtherRelease
        ? 'the installer ignores it, unless it is of a release that has it'
        : 'the installer ignores it';
      context.report(field.key, `${fault.slice(0, -1)}; ${outcome}.${advice}`, {
        severity: mayBeOfOtherRelease ? 'info' : 'warning',
        fix,
      });
    }
  },
});
