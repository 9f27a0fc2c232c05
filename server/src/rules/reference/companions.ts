// What the objects that stand together say of a name. Each answer is indexed once for all who ask.
import { isOpaque } from '../../kubernetes/references/outputs';
import { referencesOf, type Link } from '../../kubernetes/references/references';
import type { Resource } from '../../kubernetes/resource';
import { mayShareNamespace, type Scope } from '../../kubernetes/scope/scope';
import { mayCarry, podLabelsOf, podTemplateOf, selectorOf, rarestLabelOf } from '../../kubernetes/workloads/pods';
import { builtInKind } from '../../schema/pack';
import type { Node } from '../../text/tree';
import { append, groupBy } from '../../util/grouping';
import { rememberEach } from '../../util/memo';

type Companions = readonly Resource[];

export interface Use {
  readonly referrer: Resource;
  readonly link: Link;
}

/** The references, from beside the asking object or beside the target, to a name that the target has or makes. */
export function usesOf(target: Resource, kind: string, name: string, scope: Scope): Use[] {
  return [...new Set([scope.companions(), scope.companions(target)])]
    .flatMap((companions) => usesByTarget(companions).get(`${kind} ${name}`) ?? [])
    .filter(({ referrer, link }) => referrer !== target && mayShareNamespace(target, link.namespace));
}

const usesByTarget = rememberEach((companions: Companions) =>
  groupBy(
    companions.flatMap((referrer) => referencesOf(referrer).map((link) => ({ referrer, link }))),
    ({ link }) => `${link.kind} ${link.name}`,
  ),
);

/** The custom resources that have a text as a value, in a field that may be a reference which the table lacks. */
export function mentioning(text: string, scope: Scope): readonly Resource[] {
  return byValue(scope.companions()).get(text) ?? [];
}

const byValue = rememberEach((companions: Companions) => {
  const table = new Map<string, Resource[]>();
  for (const resource of companions) {
    if (builtInKind(resource.apiVersion ?? '', resource.kind ?? '')) continue;
    const known = new Set(referencesOf(resource).map(({ node }) => node));
    const visit = (node: Node): void => {
      if (node.kind !== 'scalar') node.children.forEach(visit);
      else if (!known.has(node) && table.get(node.text)?.at(-1) !== resource) append(table, node.text, resource);
    };
    resource.root.fields.filter(({ name }) => name !== 'metadata').forEach(visit);
  }
  return table;
});

/** The workloads that are given a text as an argument or a variable, as a controller is told what to make. */
export function workloadsGiven(text: string, scope: Scope): readonly Resource[] {
  return (byArgument(scope.companions()).get(text) ?? []).map(({ workload }) => workload);
}

const byArgument = rememberEach((companions: Companions) =>
  groupBy(
    companions.flatMap((workload) =>
      ['args[]', 'command[]', 'env[].value']
        .flatMap((path) => podTemplateOf(workload)?.select(`spec.containers[].${path}`) ?? [])
        .map(({ text }) => ({ workload, value: text.slice(text.indexOf('=') + 1) })),
    ),
    ({ value }) => value,
  ),
);

/** A custom resource from which an operator may make an object: operators name those after it, or as one of its fields says. */
export function operatorMaking(name: string, scope: Scope, ...besides: Resource[]): Resource | undefined {
  const byName = operatorsByName(scope.companions());
  const isOther = (operator: Resource) => !besides.includes(operator);
  // An operator whose own name is unknown fits any.
  const [namesake] = [undefined, ...partsOf(name)].flatMap((part) => byName.get(part)?.find(isOther) ?? []);
  return namesake ?? operatorNaming(name, scope, ...besides);
}

/** Every run of its words: `a`, `a-b` and `b`. */
function partsOf(name: string): string[] {
  const words = name.split('-');
  return words.flatMap((_, start) =>
    words.slice(start).map((_word, more) => words.slice(start, start + more + 1).join('-')),
  );
}

export function operatorNaming(name: string, scope: Scope, ...besides: Resource[]): Resource | undefined {
  return mentioning(name, scope).find((other) => !besides.includes(other) && isOpaque(other));
}

const operatorsByName = rememberEach((companions: Companions) => {
  const table = new Map<string | undefined, Resource[]>();
  for (const operator of companions.filter(isOpaque))
    for (const name of new Set([operator.name, operator.writtenName])) append(table, name, operator);
  return table;
});

/** The Services beside a workload that select its pods. */
export function servicesOf(workload: Resource, scope: Scope): readonly Resource[] {
  return servicesByWorkload(scope.companions(workload))(workload);
}

const servicesByWorkload = rememberEach((companions: Companions) => {
  const byLabel = groupBy(companions, (service) => rarestLabelOf(selectorOf(service) ?? [])?.join('='));
  return rememberEach((workload: Resource) => {
    const sharing = (podLabelsOf(workload)?.fields ?? []).flatMap(
      ({ name, text }) => byLabel.get(`${name}=${text}`) ?? [],
    );
    return sharing.filter(
      (service) =>
        mayShareNamespace(workload, service.namespace) &&
        selectorOf(service)!.every((label) => mayCarry(workload, label)),
    );
  });
});
