import { isBuiltInGroup, resemblesBuiltInGroup } from '../../kubernetes/api/built-in-groups';
import { covers } from '../../kubernetes/api/rbac';
import {
  builtInTypesWithPlural,
  hasRegularPlural,
  regularPlural,
  typesOfGroup,
  type ResourceType,
} from '../../kubernetes/api/resource-types';
import type { Resource } from '../../kubernetes/resource';
import { definitionKey } from '../../kubernetes/scope/keys';
import type { Scope } from '../../kubernetes/scope/scope';
import { replaceValue } from '../../text/edit/edits';
import type { Node } from '../../text/tree';
import { didYouMean, listed, quote, show } from '../../text/wording';
import { rememberEach } from '../../util/memo';
import { closest } from '../../util/similar';
import { changeTo, type ResourceContext, resourceRule, unsafeFix } from '../rule';

export const rbacResource = resourceRule({
  id: 'reference/rbac-resource',
  severity: 'warning',
  summary: 'A role grants a resource by its singular, by its kind or in the wrong API group.',
  why: `RBAC compares plain text, so the API server accepts any name and the entry grants nothing. A resource is the lowercase plural that
\`kubectl api-resources\` prints, and the core group is \`""\`. An entry is passed over where the role also has the right one.`,
  prevents: ['cannot list resource', 'forbidden'],
  fixes: 'unsafe',
  kinds: ['Role', 'ClusterRole'],
  example: {
    files: {
      'role.yaml': `
        apiVersion: rbac.authorization.k8s.io/v1
        kind: Role
        metadata:
          name: restarter
        rules:
          - apiGroups: [""]
            resources: [«pod», «deployments»]
            verbs: [get, patch]`,
    },
  },
  check(context) {
    for (const rule of context.resource.root.select('rules[]')) {
      const groups = rule.select('apiGroups[]');
      if (groups.length === 0 || groups.some(({ string }) => string === undefined || string === '*')) continue;
      for (const node of rule.select('resources[]')) checkResource(node, groups, context);
    }
  },
});

function checkResource(node: Node, groups: readonly Node[], context: ResourceContext): void {
  const [name = '*'] = node.string?.split('/') ?? [];
  const names = groups.map(({ text }) => text);
  if (name === '*' || names.some((group) => typesOfGroup(group).some(({ plural }) => plural === name))) return;
  const known = names.flatMap(typesOfGroup);
  const custom = names.filter((group) => !isBuiltInGroup(group) && group.includes('.'));
  const defined = custom.flatMap((group) => typesDefinedIn(group, context.scope));
  if (defined.some(({ plural }) => plural === name)) return;
  const types = [...defined, ...known];
  const isOnlyBuiltIn = names.every((group) => isBuiltInGroup(group) || isSlipForBuiltIn(group));
  const meant =
    types.find((type) => isOtherFormOf(name, type)) ??
    (isOnlyBuiltIn ? builtInMeant(name, known) : typesInUse(context.scope.companions()).get(name.toLowerCase()));
  if (!meant || (!isOnlyBuiltIn && !names.includes(meant.group)) || grants(context.resource, meant)) return;
  if (names.includes(meant.group)) {
    const mended = node.text.replace(name, meant.plural);
    const fault = `No resource is called ${show(node)}, so this grants nothing (forbidden).`;
    return context.report(node, fault + didYouMean(mended), { fix: changeTo(node, mended) });
  }
  const isAlone = groups.length === 1 && node.parent?.items.length === 1;
  const fault = `${show(node)} is in the API group ${quote(meant.group)}, not in ${listed(groups.map(show), 'or')}`;
  context.report(node, `${fault}, so this grants nothing (forbidden).`, {
    related: [{ at: groups[0]!, message: "The rule's groups" }],
    fix: isAlone
      ? unsafeFix(`Change the group to ${quote(meant.group)}`, replaceValue(groups[0]!, meant.group))
      : undefined,
  });
}

/** Such as `core`, `v1` and `apps/v1`. */
function isSlipForBuiltIn(group: string): boolean {
  const bare = group.replace(/(^|\/)v\d\w*$/, '');
  return typesOfGroup(group).length === 0 && (isBuiltInGroup(bare) || resemblesBuiltInGroup(bare));
}

function isOtherFormOf(name: string, { kind, plural }: ResourceType): boolean {
  return [plural, kind.toLowerCase(), `${kind.toLowerCase()}s`].includes(name.toLowerCase());
}

/** An operator's next release may well have a type that differs by a letter or two, so only Kubernetes' own are compared so. */
function builtInMeant(name: string, inGroups: readonly ResourceType[]): ResourceType | undefined {
  const plurals = inGroups.map(({ plural }) => plural);
  const similar = closest(name, plurals);
  return builtInTypesWithPlural(name)[0] ?? inGroups.find(({ plural }) => plural === similar);
}

function typesDefinedIn(group: string, scope: Scope): ResourceType[] {
  return scope
    .nearest(definitionKey(group), () => true)
    .resources.flatMap(({ root }) => {
      const [kind, plural] = ['kind', 'plural'].map((field) => root.at('spec', 'names', field)?.string);
      return kind && plural ? { group, kind, plural } : [];
    });
}

/** The kinds of the objects beside the role, by their singular. */
const typesInUse = rememberEach((companions: readonly Resource[]) => {
  const regular = companions.filter(({ kind }) => kind && hasRegularPlural(kind));
  return new Map(
    regular.map(({ group = '', kind = '' }) => [kind.toLowerCase(), { group, kind, plural: regularPlural(kind) }]),
  );
});

function grants({ root }: Resource, { group, plural }: ResourceType): boolean {
  return root.select('rules[]').some((rule) => covers(rule, 'apiGroups', group) && covers(rule, 'resources', plural));
}
