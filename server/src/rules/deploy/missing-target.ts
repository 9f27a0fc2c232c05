// A reference among Flux's or Argo CD's objects that finds nothing. Where absence is weak evidence, it takes a second sign.
import { membersOfCluster } from '../../deploy/scopes/build-scope';
import { LooseScope } from '../../deploy/scopes/loose-scope';
import { BOOTSTRAP_SOURCE } from '../../deploy/sources/locate';
import { isDeployed } from '../../deploy/units/deployments';
import { isInReach, mayBeAppliedByHand } from '../../deploy/units/undeployed';
import { namesMadeOf } from '../../kubernetes/references/outputs';
import { consequenceOf, referencesOf, type Link } from '../../kubernetes/references/references';
import type { Resource } from '../../kubernetes/resource';
import { kindKey, nameKey, unknownNameKey } from '../../kubernetes/scope/keys';
import { isMissing, mayShareNamespace, type Scope } from '../../kubernetes/scope/scope';
import { pathInRoot } from '../../project/folders';
import { folderOf } from '../../project/paths';
import { addField, replaceValue } from '../../text/edit/edits';
import { quote, show } from '../../text/wording';
import { isTypoOf } from '../reference/likeness';
import { changeTo, type Fix, type ResourceContext, unsafeFix } from '../rule';
import { probablyMeant } from '../shared/near-miss';

/** Why an absent object is probably a mistake. */
interface Sign {
  /** What follows the name of the missing object. */
  readonly fault: string;
  readonly resource?: Resource;
  readonly fix?: Fix | undefined;
}

interface Candidate {
  readonly resource: Resource;
  readonly name: string;
}

export function reportMissingTarget(link: Link, context: ResourceContext): void {
  const { scope, report } = context;
  if (link.optional || link.namespaceNode?.isUnknown || !isUnanswered(link, scope)) return;
  const candidates = candidatesFor(link, context);
  const sign =
    inOtherNamespace(link, candidates) ??
    besideBootstrap(link, context) ??
    misspelt(link, candidates, context.resource) ??
    notDeployed(link, context) ??
    unusedBeside(link, candidates, context) ??
    (scope.provesAbsence(link) && !isSharedProject(link, context) && !isClusterSource(link, context)
      ? { fault: 'is not among the objects that this cluster gets.' }
      : undefined);
  if (!sign || isAppliedByHand(link, context)) return;
  report(link.node, `${link.kind} ${show(link.node)} ${sign.fault} ${consequenceOf(link)}`, {
    uncertain: true,
    related: sign.resource && probablyMeant(sign.resource),
    fix: sign.fix,
  });
}

function isAppliedByHand({ kind, name, namespace }: Link, { db, resource }: ResourceContext): boolean {
  const answers = (each: Resource) => mayShareNamespace(each, namespace) && mayBeAppliedByHand(db, each.file);
  return new LooseScope(db, resource.file).nearest(nameKey(kind, name), answers).is === 'found';
}

/** Several roots often share one Argo CD, and only one of them deploys its projects. */
function isSharedProject({ kind, name }: Link, { db, resource }: ResourceContext): boolean {
  return kind === 'AppProject' && !isMissing(new LooseScope(db, resource.file).find({ kind, name }));
}

/** A source that most of a cluster's Kustomizations use comes with Flux's installation, under whatever name. */
function isClusterSource({ kind, name }: Link, context: ResourceContext): boolean {
  const all = kustomizationsInCluster(context);
  const usesIt = (each: Link) => each.holder.name === 'sourceRef' && each.kind === kind && each.name === name;
  return all.filter((other) => referencesOf(other).some(usesIt)).length > Math.max(1, all.length / 2);
}

function kustomizationsInCluster({ db, scope: { clusterId } }: ResourceContext): readonly Resource[] {
  return clusterId === undefined ? [] : membersOfCluster(db, clusterId, kindKey('Kustomization'));
}

/** That a build has a remote base makes absence weak evidence, as a chart does, but hides no second sign. */
function isUnanswered(link: Link, scope: Scope): boolean {
  const match = scope.find(link);
  if (isMissing(match)) return true;
  return (
    scope.clusterId !== undefined &&
    match.is === 'unknown' &&
    match.standIns.length === 0 &&
    scope.nearest(unknownNameKey(link.kind), () => true).resources.length === 0
  );
}

/** The source that Flux is bootstrapped with is often in no file, but other Kustomizations show where it is. */
function besideBootstrap(link: Link, context: ResourceContext): Sign | undefined {
  const { kind, name, namespace = name } = link;
  if (name !== BOOTSTRAP_SOURCE || namespace === name) return undefined;
  const isToBootstrap = (each: Link) => each.kind === kind && each.name === name && each.namespace === name;
  if (!kustomizationsInCluster(context).some((other) => referencesOf(other).some(isToBootstrap))) return undefined;
  const fault = `is looked for in namespace ${quote(namespace)}, but the others find it in ${quote(name)}.`;
  return { fault, fix: lookIn(link, name) };
}

function lookIn({ namespaceNode, holder, row }: Link, namespace: string): Fix | undefined {
  const edits = namespaceNode
    ? replaceValue(namespaceNode, namespace)
    : row.namespaceAt && addField(holder, row.namespaceAt, namespace);
  return edits ? unsafeFix(`Look in namespace ${quote(namespace)}`, edits) : undefined;
}

const isData = ({ kind }: Link) => kind === 'Secret' || kind === 'ConfigMap';

function candidatesFor({ kind, group }: Link, { db, scope }: ResourceContext): Candidate[] {
  const ofKind = (each: string) =>
    scope.clusterId === undefined ? scope.neighbours(each) : membersOfCluster(db, scope.clusterId, kindKey(each));
  const own = ofKind(kind).flatMap((resource) =>
    resource.name !== undefined && resource.group === (group ?? resource.group)
      ? { resource, name: resource.name }
      : [],
  );
  return [...own, ...namesMadeOf(kind, ofKind)];
}

function inOtherNamespace(link: Link, candidates: readonly Candidate[]): Sign | undefined {
  const namesakes = candidates.filter(({ name }) => name === link.name);
  // Secrets and ConfigMaps are often copied from one namespace to the others.
  const [{ resource } = {}] = isData(link)
    ? namesakes.filter((each) => folderOf(each.resource.file) === folderOf(link.node.source.file))
    : namesakes;
  const meant = resource?.namespace;
  if (meant === undefined) return undefined;
  const fault = `is looked for in namespace ${quote(link.namespace ?? '')}, but is in ${quote(meant)}.`;
  return { fault, resource, fix: namesakes.length === 1 ? lookIn(link, meant) : undefined };
}

function misspelt(link: Link, candidates: readonly Candidate[], referrer: Resource): Sign | undefined {
  const alike = candidates.find(
    ({ resource, name }) =>
      resource !== referrer && mayShareNamespace(resource, link.namespace) && isTypoOf(link.name, name),
  );
  return alike && suggesting(link, alike);
}

function suggesting({ node }: Link, { resource, name }: Candidate): Sign {
  return { fault: `is not in view. Did you mean ${quote(name)}?`, resource, fix: changeTo(node, name) };
}

/** What is applied by hand before the first sync is often kept in a file that nothing deploys. */
function notDeployed(link: Link, { db, scope, resource: referrer }: ResourceContext): Sign | undefined {
  if (scope.clusterId === undefined || isData(link) || link.name === BOOTSTRAP_SOURCE || link.kind === 'AppProject')
    return undefined;
  if (referrer.kind === 'Kustomization' && link.holder.name === 'sourceRef') return undefined;
  const isLeftOut = (each: Resource) =>
    each.kind === link.kind &&
    mayShareNamespace(each, link.namespace) &&
    !isDeployed(db, each.file) &&
    !isInReach(db, each.file);
  const [resource] = new LooseScope(db, referrer.file).nearest(nameKey(link.kind, link.name), isLeftOut).resources;
  return (
    resource && {
      fault: `is in ${pathInRoot(db, resource.file)}, which nothing deploys.`,
      resource,
    }
  );
}

/** The only one of its kind in the referrer's folder, which nothing there uses, was made for it. */
function unusedBeside(link: Link, candidates: readonly Candidate[], context: ResourceContext): Sign | undefined {
  const { scope, resource: referrer } = context;
  if (referrer.kind !== 'HelmRelease' || link.row.at?.includes('dependsOn')) return undefined;
  const isNear = ({ file }: Resource) => folderOf(file) === folderOf(referrer.file);
  const beside = candidates.filter(({ resource }) => isNear(resource) && mayShareNamespace(resource, link.namespace));
  const neighbours = beside.length > 0 ? scope.companions().filter(isNear) : [];
  const uses = (other: Resource, name: string) =>
    namesAnywhere(other, name) || referencesOf(other).some((each) => each.kind === link.kind && each.name === name);
  const unused = beside.filter(
    ({ resource, name }) => !neighbours.some((other) => other !== resource && uses(other, name)),
  );
  return unused.length === 1 ? suggesting(link, unused[0]!) : undefined;
}

function namesAnywhere({ root }: Resource, name: string): boolean {
  return JSON.stringify(root.at('spec', 'values') ?? root.get('data') ?? '').includes(name);
}
