import { referencesOf, type Link } from '../../kubernetes/references/references';
import type { Resource } from '../../kubernetes/resource';
import { isMissing, type Scope } from '../../kubernetes/scope/scope';
import { folderOf } from '../../project/paths';
import { quote, show } from '../../text/wording';
import { groupBy } from '../../util/grouping';
import { rememberEach } from '../../util/memo';
import { changeTo, type ResourceContext, resourceRule } from '../rule';
import { lookAlikeOf } from './look-alikes';

/** The one Role of Kubernetes' own that applications bind to. */
const AUTH_READER = 'extension-apiserver-authentication-reader';
const SYSTEM_NAMESPACE = /^(default$|kube-|openshift)/;

export const bindingNamespace = resourceRule({
  id: 'reference/binding-namespace',
  severity: 'warning',
  summary: 'A binding has left the namespace of its Role, or its subject has stayed in one that the build has left.',
  why: `A kustomization's \`namespace\` moves every RoleBinding, also one that must stay in kube-system with the Role that Kubernetes keeps there.
It updates a subject only if that ServiceAccount is part of the build, so one that an operator makes keeps the old namespace.`,
  prevents: ['configmaps "extension-apiserver-authentication" is forbidden', 'forbidden'],
  fixes: 'unsafe',
  kinds: ['RoleBinding', 'ClusterRoleBinding'],
  example: {
    files: {
      'binding.yaml': `
        apiVersion: rbac.authorization.k8s.io/v1
        kind: RoleBinding
        metadata:
          name: solver-auth-reader
          namespace: dns-solver
        roleRef:
          apiGroup: rbac.authorization.k8s.io
          kind: Role
          name: «extension-apiserver-authentication-reader»
        subjects:
          - {kind: ServiceAccount, name: solver, namespace: dns-solver}`,
    },
  },
  check(context) {
    for (const link of referencesOf(context.resource)) {
      if (link.kind === 'Role' && link.name === AUTH_READER) checkAuthReader(link, context);
      else if (link.row.use === 'subject' && context.resource.isBuilt) checkSubject(link, context);
    }
  },
});

function checkAuthReader(link: Link, { resource, scope, report }: ResourceContext): void {
  if (!link.namespace || link.namespace === 'kube-system' || !isMissing(scope.find(link))) return;
  const fault = `This Role exists only in kube-system, but the binding is deployed to ${quote(link.namespace)}`;
  report(link.node, `${fault}, so it grants nothing (configmaps "extension-apiserver-authentication" is forbidden).`, {
    related: [{ at: resource.root.at('metadata', 'namespace')!, message: 'This sets the namespace' }],
  });
}

function checkSubject(link: Link, { resource, scope, report }: ResourceContext): void {
  const node = link.namespaceNode;
  const account =
    node?.string && !SYSTEM_NAMESPACE.test(node.text) ? accountMovedFrom(node.text, resource, scope) : undefined;
  if (!node || !account?.namespace) return;
  const namespace = { kind: 'Namespace', name: node.text };
  if (!isMissing(scope.find(link)) || !isMissing(scope.find(namespace)) || lookAlikeOf(link, resource, scope)) return;
  const fault = `This subject stays in namespace ${show(node)}, while the build moves the accounts there to ${quote(account.namespace)}`;
  report(node, `${fault}. The account that was meant is granted nothing (forbidden).`, {
    related: [{ at: account.root.at('metadata', 'namespace')!, message: 'This moves them' }],
    fix: changeTo(node, account.namespace),
  });
}

/** A ServiceAccount that is written with the binding and in this namespace, if the build leaves nothing there. */
function accountMovedFrom(namespace: string, binding: Resource, scope: Scope): Resource | undefined {
  const { accounts, inUse } = namespacesOf(scope.companions());
  return inUse.has(namespace)
    ? undefined
    : accounts.get(namespace)?.find(({ file }) => folderOf(file) === folderOf(binding.file));
}

const namespacesOf = rememberEach((built: readonly Resource[]) => {
  // A node's parent is the map in which it is written.
  const writtenIn = ({ root }: Resource) => root.at('metadata', 'name')?.parent?.get('namespace')?.text;
  const accounts = built.filter(({ kind }) => kind === 'ServiceAccount');
  return { accounts: groupBy(accounts, writtenIn), inUse: new Set(built.map(({ namespace }) => namespace)) };
});
