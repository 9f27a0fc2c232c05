import { helmGenCa } from '../../../server/src/rules/webhook/helm-gen-ca';
import { testRule } from '../../support/rule-tester';

const generate = (call = 'genCA') =>
  `{{- $ca := ${call} "policy-ca" 3650 }}\n{{- $leaf := genSignedCert "policy" nil nil 3650 $ca }}\n`;
const MARKED = generate('«genCA»');
const LOOKUP = '{{- $old := lookup "v1" "Secret" .Release.Namespace "tls" }}\n';
const secret = (key = '$leaf.Key') => `kind: Secret\ndata:\n  tls.key: {{ b64enc ${key} }}\n---\n`;
const hook = (bundle = '$ca.Cert') =>
  `kind: ValidatingWebhookConfiguration\nwebhooks:\n  - clientConfig:\n      caBundle: {{ ${bundle} | b64enc }}\n`;
const deployment = (annotation) =>
  `kind: Deployment\nspec:\n  template:\n    metadata:\n      annotations:\n        ${annotation}\n`;
const helper = (body, last = '{{- toYaml (dict "ca" $ca.Cert "key" $leaf.Key) }}') =>
  `{{- define "certs" }}\n${body}${last}\n{{- end }}\n`;
const ON_INSTALL = 'metadata:\n  annotations:\n    helm.sh/hook: pre-install\n';
const INCLUDE = '{{- $tls := include "certs" . | fromYaml }}\n';
const checksumOf = (file) => deployment(`checksum: {{ include (print $.Template.BasePath "/${file}") . | sha256sum }}`);

function chart(templates, message?) {
  const files = Object.fromEntries(Object.entries(templates).map(([name, text]) => [`templates/${name}`, text]));
  return { files: { 'Chart.yaml': 'apiVersion: v2\nname: policy\nversion: 1.0.0\n', ...files }, message };
}

function switched(condition, value) {
  const { files } = chart({ 'hook.yaml': `{{- ${condition} }}\n${MARKED}${secret()}${hook()}{{- end }}\n` });
  return { files: { ...files, 'values.yaml': `tls: { generate: ${value} }\n` } };
}

const RESTART = deployment('restart: {{ randAlphaNum 8 }}');
const QUOTA = 'apiVersion: guard.example.com/v1\nkind: Quota\n';
const admitting = (resource, policy = 'Fail') =>
  `${hook()}    failurePolicy: ${policy}\n    rules:\n      - apiGroups:\n          - guard.example.com\n        operations: [CREATE, UPDATE]\n        resources:\n          - ${resource}\n`;
const releasing = (generator, webhook) =>
  chart(
    { 'hook.yaml': generator + secret() + webhook, 'pods.yaml': RESTART, 'quota.yaml': QUOTA },
    /admit this chart's Quota/,
  );

testRule(helmGenCa, {
  'a restart that comes too late for an object of the release': releasing(MARKED, admitting('quotas')),
  'a restart, with a webhook for other objects': releasing(generate(), admitting('limits')),
  'a restart, with a webhook that may fail': releasing(generate(), admitting('quotas', 'Ignore')),
  'a new CA on every upgrade': chart({ 'hook.yaml': MARKED + secret() + hook() }, /every upgrade/),
  'a self-signed certificate': chart(
    { 'hook.yaml': `{{ $ca := «genSelfSignedCert» "a" nil nil 9 }}\n${secret('$ca.Key')}${hook()}` },
    /every upgrade/,
  ),
  'a checksum of something else': chart({
    'hook.yaml': MARKED + secret() + hook(),
    'pods.yaml': checksumOf('config.yaml'),
  }),
  'a lookup that spares only the Secret': chart(
    { 'hook.yaml': LOOKUP + MARKED + secret('($old.data.key | default $leaf.Key)') + hook() },
    /every upgrade/,
  ),
  'a helper that is included once': chart(
    { '_certs.tpl': helper(MARKED), 'hook.yaml': INCLUDE + secret('$tls.key') + hook('$tls.ca') },
    /every upgrade/,
  ),
  'a helper that is included twice, even with lookup': chart(
    {
      '_certs.tpl': helper(LOOKUP + MARKED),
      'secret.yaml': INCLUDE + secret('$tls.key'),
      'hook.yaml': INCLUDE + hook('$tls.ca'),
    },
    /each include of "certs"/,
  ),
  'a second call for the webhook': chart(
    { 'secret.yaml': generate() + secret(), 'hook.yaml': MARKED + hook() },
    /reaches no Secret/,
  ),
  'a key that is made on the spot': chart({
    'hook.yaml': generate('«genCAWithKey»').replace('3650', '3650 (genPrivateKey "rsa")') + secret() + hook(),
  }),
  'a hook for the Secret alone': chart({ 'hook.yaml': MARKED + ON_INSTALL + secret() + hook() }),
  'only notes it where the values switch it off': { ...switched('if .Values.tls.generate', false), severity: 'info' },
  'or choose the other branch': { ...switched('if .Values.tls.generate }}{{ else', true), severity: 'info' },
  'warns where they switch it on': { ...switched('if not .Values.tls.generate', false), severity: 'warning' },
  'accepts a key from the values': chart({
    'hook.yaml': generate('genCAWithKey').replace('3650', '3650 .Values.key') + secret() + hook(),
  }),
  'accepts hooks that an upgrade leaves alone': chart({
    'hook.yaml': generate() + ON_INSTALL + secret() + ON_INSTALL + hook(),
  }),
  'accepts the certificate in a pod template': chart({
    'hook.yaml': `${generate()}${secret()}${hook()}---\n${deployment('tls: {{ b64enc $leaf.Cert }}')}`,
  }),
  'accepts a helper that restarts the pods': chart({
    'hook.yaml': generate() + secret() + hook(),
    '_roll.tpl': '{{ define "roll" }}roll: {{ randAlphaNum 5 }}{{ end }}',
    'pods.yaml': deployment('{{ include "roll" . }}'),
  }),
  'accepts lookup': chart({
    'hook.yaml': `${LOOKUP}{{- if not $old }}\n${generate()}{{- $old = dict "ca" $ca.Cert "key" $leaf.Key }}\n{{- end }}\n${secret('$old.key')}${hook('$old.ca')}`,
  }),
  'accepts lookup with a default': chart({
    'hook.yaml': LOOKUP + generate() + secret() + hook('$old.data.ca | default $ca.Cert'),
  }),
  'accepts lookup in a helper': chart({
    '_old.tpl': `{{ define "old" }}${LOOKUP}{{ end }}`,
    'hook.yaml': `{{ if not (include "old" .) }}${generate()}${secret()}${hook()}{{ end }}`,
  }),
  'accepts a helper that remembers its result': chart({
    '_certs.tpl': helper(LOOKUP + generate(), '{{- $_ := set .Values "tls" (dict "ca" $ca.Cert "key" $leaf.Key) }}'),
    'secret.yaml': INCLUDE + secret('.Values.tls.key'),
    'hook.yaml': INCLUDE + hook('.Values.tls.ca'),
  }),
  'accepts a checksum that restarts the pods': chart({
    'hook.yaml': generate() + secret() + hook(),
    'pods.yaml': checksumOf('hook.yaml'),
  }),
  'accepts pods that restart on every release': chart({
    'hook.yaml': generate() + secret() + hook(),
    'pods.yaml': deployment('roll: {{ randAlphaNum 5 | quote }}'),
  }),
  'accepts a certificate that no caBundle depends on': chart({ 'secret.yaml': generate() + secret() }),
  'ignores a helper that nothing includes': chart({
    '_certs.tpl': helper(generate(), '{{- $_ := set .Values "tls" $leaf }}'),
    'hook.yaml': hook('.Values.ca'),
  }),
  'ignores comments and strings': chart({
    'hook.yaml': `{{/* once genCA }} was {{ genCA }} here */}}\n# genCA\n{{ print "genCA" }}\n${hook('.Values.ca')}`,
  }),
});
