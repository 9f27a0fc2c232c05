// CEL expressions, compiled and run by real API servers and by us. RELEASES=1.29,1.30 asks others than the default two.
import assert from 'node:assert/strict';
import { startApiServer, type ServerRelease } from '../../scripts/lib/api-server';
import { compare, install } from './custom/compare';
import {
  boundedSchema,
  BOUNDS,
  COSTLY_RULES,
  HOLDERS,
  RULES,
  SELECTORS,
  SUBJECT,
  SUBJECT_SCHEMA,
  VALIDATIONS,
} from './custom/expressions';
import { verdictsOn } from './differential/oracle';

const ruled = (rule) => ({ 'x-kubernetes-validations': [{ rule, message: 'no' }] });

/** One rule for each field, so that an object chooses its rule by the field that it sets. */
const crdWith = (rules, place = (rule): object => ({ ...SUBJECT_SCHEMA, ...ruled(rule) })) => ({
  apiVersion: 'apiextensions.k8s.io/v1',
  kind: 'CustomResourceDefinition',
  metadata: { name: 'trials.example.com' },
  spec: {
    group: 'example.com',
    scope: 'Cluster',
    names: { kind: 'Trial', plural: 'trials' },
    versions: [
      {
        name: 'v1',
        served: true,
        storage: true,
        schema: {
          openAPIV3Schema: {
            type: 'object',
            properties: Object.fromEntries(rules.map((rule, index) => [`rule${index}`, place(rule)])),
          },
        },
      },
    ],
  },
});

const policyWith = (more) => ({
  apiVersion: 'admissionregistration.k8s.io/v1',
  kind: 'ValidatingAdmissionPolicy',
  metadata: { name: 'trial' },
  spec: {
    paramKind: { apiVersion: 'v1', kind: 'ConfigMap' },
    matchConstraints: {
      resourceRules: [{ apiGroups: [''], apiVersions: ['v1'], operations: ['CREATE'], resources: ['pods'] }],
    },
    variables: [
      { name: 'size', expression: 'object.spec.replicas' },
      { name: 'large', expression: 'variables.size > 3' },
    ],
    validations: [{ expression: 'true' }],
    ...more,
  },
});

const webhookWith = (expression) => ({
  apiVersion: 'admissionregistration.k8s.io/v1',
  kind: 'ValidatingWebhookConfiguration',
  metadata: { name: 'trial' },
  webhooks: [
    {
      name: 'trial.example.com',
      admissionReviewVersions: ['v1'],
      sideEffects: 'None',
      clientConfig: { service: { name: 'trial', namespace: 'default' } },
      matchConditions: [{ name: 'trial', expression }],
    },
  ],
});

const PLACES = {
  'a webhook': webhookWith,
  'a validation': (expression) => policyWith({ validations: [{ expression }] }),
  'a validation without params': (expression) => policyWith({ paramKind: undefined, validations: [{ expression }] }),
  'a condition': (expression) => policyWith({ matchConditions: [{ name: 'trial', expression }] }),
  'a variable': (expression) =>
    policyWith({
      variables: [
        { name: 'trial', expression },
        { name: 'large', expression: 'true' },
      ],
    }),
  'a message': (expression) =>
    policyWith({ validations: [{ expression: 'true', messageExpression: `string(${expression})` }] }),
  'an annotation': (expression) =>
    policyWith({
      paramKind: undefined,
      auditAnnotations: [{ key: 'trial', valueExpression: `string(${expression})` }],
    }),
};

for (const release of (process.env.RELEASES ?? '1.31,1.34').split(',') as ServerRelease[]) {
  describe(`CEL against kube-apiserver ${release}`, () => {
    let server;
    before(async () => (server = await startApiServer(release)));
    after(() => server.stop());

    async function expectAgreement(cases, ...crds) {
      const { refused, accepted, ...differences } = await compare(server, release, cases, ...crds);
      // Our estimate of cost is only a lower bound, and has a test of its own.
      differences.missed = differences.missed.filter((line) => !line.includes('estimated rule cost'));
      assert.deepEqual(differences, { undecided: [], missed: [], falseErrors: [], unevaluated: [] });
      assert.ok(refused > 5 && accepted > 5, 'too few verdicts');
    }

    it('the same rules of a CRD compile', () =>
      expectAgreement(RULES.map((rule) => ({ label: rule, object: crdWith([rule]) }))));

    it('the same expressions of webhooks and policies compile', () => {
      const places = Object.entries(PLACES).slice(0, release === '1.29' ? 1 : undefined);
      return expectAgreement(
        places.flatMap(([place, make]) =>
          VALIDATIONS.map((expression) => ({ label: `${expression} in ${place}`, object: make(expression) })),
        ),
      );
    });

    if (release === '1.34') {
      it('the same device selectors compile', () =>
        expectAgreement(
          SELECTORS.map((expression) => ({
            label: expression,
            object: {
              apiVersion: 'resource.k8s.io/v1',
              kind: 'DeviceClass',
              metadata: { name: 'trial' },
              spec: { selectors: [{ cel: { expression } }] },
            },
          })),
        ));
    }

    it('no rule is called too costly that the server takes', async () => {
      const cases = COSTLY_RULES.flatMap((rule) =>
        BOUNDS.flatMap((bounds) =>
          Object.entries(HOLDERS).map(([holder, hold]) => ({
            label: `${rule} with ${JSON.stringify(bounds)} ${holder}`,
            object: crdWith([rule], () => hold({ ...boundedSchema(bounds), ...ruled(rule) })),
          })),
        ),
      );
      const { refused, accepted, missed, falseErrors } = await compare(server, release, cases);
      console.log(
        `      ${refused - missed.length} of ${refused} refusals predicted, ${falseErrors.length} false errors in ${accepted} accepted CRDs`,
      );
      assert.deepEqual(falseErrors, []);
      assert.ok(accepted > 100 && missed.length < refused / 4, missed.join('\n'));
    });

    it('rules and their negations give the same results', async () => {
      const candidates = RULES.flatMap((rule) => [rule, `!(${rule}\n)`]);
      const verdicts = await verdictsOn(
        server,
        candidates.map((rule) => crdWith([rule])),
      );
      const rules = candidates.filter((_, index) => verdicts[index].verdict === 'accepted');
      const crd = crdWith(rules);
      await install(server, [crd]);
      const trial = (index) => ({
        apiVersion: 'example.com/v1',
        kind: 'Trial',
        metadata: { name: 'trial' },
        [`rule${index}`]: SUBJECT,
      });
      await expectAgreement(
        rules.map((rule, index) => ({ label: rule, object: trial(index) })),
        crd,
      );
    });
  });
}
