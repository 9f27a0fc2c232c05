// The variables that each expression of a webhook or an admission policy may use.
import type { Variables } from '../../kubernetes/cel/checker';
import { DYN, objectType, record, typeNamed, UNSURE, type CelType } from '../../kubernetes/cel/types';
import { onFirstUse } from '../../libraries';
import type { ResourceContext } from '../rule';
import { compile } from './compile';

const request = () =>
  record({
    'kind requestKind': record({ 'group version kind': 'string' }),
    'resource requestResource': record({ 'group version resource': 'string' }),
    'subResource requestSubResource name namespace operation': 'string',
    userInfo: record({ 'username uid': 'string', groups: 'list<string>', extra: 'map<string,list<string>>' }),
    dryRun: 'bool',
    options: 'dyn',
  });

const namespaceObject = () =>
  record({
    metadata: record({
      'name generateName namespace UID resourceVersion': 'string',
      'labels annotations': 'map<string,string>',
      'creationTimestamp deletionTimestamp': 'timestamp',
      'deletionGracePeriodSeconds generation': 'int',
      finalizers: 'list<string>',
    }),
    spec: record({ finalizers: 'list<string>' }),
    status: record({
      phase: 'string',
      conditions: typeNamed(
        'list',
        record({ 'status type message reason': 'string', lastTransitionTime: 'timestamp' }),
      ),
    }),
  });

const everywhere = onFirstUse(() =>
  Object.entries({ object: DYN, oldObject: DYN, request: request(), namespaceObject: namespaceObject() }),
);
const AUTHORIZER = Object.entries({
  authorizer: typeNamed('Authorizer'),
  'authorizer.requestResource': typeNamed('ResourceCheck'),
});

export function compileAdmission(context: ResourceContext): void {
  const { root, kind } = context.resource;
  const compileAll = (path: string, variables: Variables, results: readonly string[]) => {
    for (const field of root.select(path)) compile(context, field, variables, results);
  };
  const params = root.at('spec', 'paramKind') ? [['params', DYN] as const] : [];
  const inConditions = new Map([...everywhere(), ...AUTHORIZER, ...params]);
  compileAll('webhooks[].matchConditions[].expression', inConditions, ['bool']);
  compileAll('spec.matchConditions[].expression', inConditions, ['bool']);
  if (kind !== 'ValidatingAdmissionPolicy') return;

  // Each of the policy's variables sees those before it.
  const declared: [string, CelType][] = [];
  const list = root.at('spec', 'variables');
  const hidesNames = list?.isUnknown || list?.items.some((variable) => variable.get('name')?.string === undefined);
  const inScope = (authorizer = AUTHORIZER): Variables => {
    const soFar = [...declared];
    const variables = hidesNames ? UNSURE : objectType(() => soFar);
    return new Map([...everywhere(), ...authorizer, ...params, ['variables', variables]]);
  };
  for (const variable of list?.items ?? []) {
    const type = compile(context, variable.get('expression'), inScope());
    // The server forgets the finer types of a variable.
    declared.push([variable.get('name')?.text ?? '', /^(bool|int|double|string|dyn)$/.test(type.name) ? type : UNSURE]);
  }
  compileAll('spec.validations[].expression', inScope(), ['bool']);
  compileAll('spec.validations[].messageExpression', inScope([]), ['string']);
  compileAll('spec.auditAnnotations[].valueExpression', inScope(), ['string', 'null']);
}
