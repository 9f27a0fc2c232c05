// The variables that each expression of a webhook or an admission policy may use.
import type { Variables } from '../../kubernetes/cel/checker';
import { DYN, objectType, record, typeNamed, UNSURE, type CelType } from '../../kubernetes/cel/types';
import type { Resource } from '../../kubernetes/resource';
import { onFirstUse } from '../../libraries';
import type { Compile } from './compile';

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

export function compileAdmission({ root, kind }: Resource, compile: Compile): void {
  const params = root.at('spec', 'paramKind') ? [['params', DYN] as const] : [];
  for (const field of [
    ...root.select('webhooks[].matchConditions[].expression'),
    ...root.select('spec.matchConditions[].expression'),
  ]) {
    compile(field, new Map([...everywhere(), ...AUTHORIZER, ...params]), ['bool']);
  }
  if (kind !== 'ValidatingAdmissionPolicy') return;

  const declared: [string, CelType][] = [];
  const variables = root.select('spec.variables[]');
  const hidesNames =
    root.at('spec', 'variables')?.isUnknown || variables.some((variable) => variable.get('name')?.string === undefined);
  const inScope = (authorizer = AUTHORIZER): Variables => {
    const soFar = [...declared];
    return new Map([
      ...everywhere(),
      ...authorizer,
      ...params,
      ['variables', hidesNames ? UNSURE : objectType(() => soFar)],
    ]);
  };
  for (const variable of variables) {
    const type = compile(variable.get('expression'), inScope());
    // The server forgets the finer types of a variable.
    declared.push([variable.get('name')?.text ?? '', /^(bool|int|double|string|dyn)$/.test(type.name) ? type : UNSURE]);
  }
  for (const field of root.select('spec.validations[].expression')) compile(field, inScope(), ['bool']);
  for (const field of root.select('spec.validations[].messageExpression')) compile(field, inScope([]), ['string']);
  for (const field of root.select('spec.auditAnnotations[].valueExpression'))
    compile(field, inScope(), ['string', 'null']);
}
