import { resourceRule } from '../rule';
import { compileAdmission } from './admission';

import { compileCrdRules } from './crd-rules';
import { compileDeviceSelectors, DEVICE_KINDS } from './devices';

export const compileError = resourceRule({
  id: 'cel/compile-error',
  severity: 'error',
  summary: 'A CEL expression in a CRD, an admission policy, a webhook or a device selector does not compile.',
  why:
    'The API server parses and type-checks each expression when the object that holds it is created. ' +
    'Which variables and functions exist depends on the field and on the release.',
  prevents: [
    'compilation failed',
    'undeclared reference to',
    'found no matching overload',
    'undefined field',
    'must evaluate to',
  ],
  fixes: 'unsafe',
  kinds: [
    ...DEVICE_KINDS,
    'CustomResourceDefinition',
    'MutatingAdmissionPolicy',
    'MutatingWebhookConfiguration',
    'ValidatingAdmissionPolicy',
    'ValidatingWebhookConfiguration',
  ],
  example: {
    files: {
      'policy.yaml': `
        apiVersion: admissionregistration.k8s.io/v1
        kind: ValidatingAdmissionPolicy
        metadata:
          name: team-prefix
        spec:
          matchConstraints:
            resourceRules:
              - {apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [namespaces]}
          validations:
            - expression: object.metadata.name.«startswith»('team-')`,
    },
  },
  check(context) {
    if (context.schema?.name === undefined) return;
    const { kind = '' } = context.resource;
    if (kind === 'CustomResourceDefinition') compileCrdRules(context);
    else if (DEVICE_KINDS.includes(kind)) compileDeviceSelectors(context);
    else compileAdmission(context);
  },
});
