import { outputKeysOf } from '../../kubernetes/references/outputs';
import { listed, quote, show } from '../../text/wording';
import { resourceRule } from '../rule';

/** The keys that the API server demands of a Secret of each type. */
const KEYS_BY_TYPE = new Map([
  ['kubernetes.io/dockerconfigjson', ['.dockerconfigjson']],
  ['kubernetes.io/dockercfg', ['.dockercfg']],
  ['kubernetes.io/tls', ['tls.crt', 'tls.key']],
  ['kubernetes.io/ssh-auth', ['ssh-privatekey']],
]);

export const secretTemplate = resourceRule({
  id: 'custom/secret-template',
  severity: 'warning',
  summary: 'An ExternalSecret or SealedSecret makes a Secret that lacks a key which its type demands.',
  why: 'The API server takes the object but refuses the Secret that the operator makes of it, so the Secret never appears.',
  prevents: ['data[.dockerconfigjson]: Required value', 'data[tls.crt]: Required value'],
  kinds: ['ExternalSecret', 'SealedSecret'],
  example: {
    files: {
      'pull.yaml': `
        apiVersion: external-secrets.io/v1
        kind: ExternalSecret
        metadata:
          name: registry
        spec:
          secretStoreRef: {name: vault}
          dataFrom:
            - extract: {key: registry}
          target:
            template:
              type: «kubernetes.io/dockerconfigjson»
              data:
                config.json: "{{ .config }}"`,
    },
  },
  check({ resource, report }) {
    const type = (resource.root.at('spec', 'target') ?? resource.root.get('spec'))?.at('template', 'type');
    const demanded = KEYS_BY_TYPE.get(type?.string ?? '');
    const keys = demanded && resource.group ? outputKeysOf(resource) : undefined;
    const missing = demanded && keys ? demanded.filter((key) => !keys.includes(key)).map(quote) : [];
    if (type && missing.length > 0)
      report(type, `The Secret will lack ${listed(missing)}, which the type ${show(type)} demands (Required value).`);
  },
});
