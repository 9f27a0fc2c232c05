// When Flux and Argo CD delete. They ask the live object, so a protection counts only if the earlier side has it.
import { isApplication, isApplicationSet, isFluxKustomization } from '../deploy/deployers';
import { existingObjectOf } from '../kubernetes/cluster/cluster-scope';
import type { Resource } from '../kubernetes/resource';
import type { Scope } from '../kubernetes/scope/scope';
import { isDefinition } from './data';

const FLUX = 'kustomize.toolkit.fluxcd.io';
const SYNC_OPTIONS = 'argocd.argoproj.io/sync-options';

export const toolOf = (deployer: Resource): string => (deployer.group === 'argoproj.io' ? 'Argo CD' : 'Flux');

/** Whether a deployer deletes what leaves it, with nobody asking. */
export function prunes(deployer: Resource): boolean {
  const spec = deployer.root.get('spec');
  if (isFluxKustomization(deployer)) return spec?.get('prune')?.boolean === true;
  if (isApplicationSet(deployer))
    return !/^create-(only|update)$/.test(spec?.at('syncPolicy', 'applicationsSync')?.text ?? '');
  const automated = isApplication(deployer) ? spec?.at('syncPolicy', 'automated') : undefined;
  return (
    automated?.get('prune')?.boolean === true &&
    automated.get('enabled')?.boolean !== false &&
    !/Prune=(false|confirm)/.test(syncOptionsOf(deployer))
  );
}

/** Whether a deployer that is deleted takes its objects with it. `parent` is the deployer that made it. */
export function cascades(deployer: Resource, parent: Resource): boolean {
  const spec = deployer.root.get('spec');
  if (isFluxKustomization(deployer)) {
    if (spec?.get('suspend')?.boolean) return false;
    const policy = spec?.get('deletionPolicy')?.text ?? 'MirrorPrune';
    return policy === 'MirrorPrune' ? prunes(deployer) : /^(Delete|WaitForTermination)$/.test(policy);
  }
  if (!isApplication(deployer)) return isApplicationSet(deployer);
  const finalizers = deployer.root.select('metadata.finalizers[]');
  return (
    finalizers.some(({ text }) => text.startsWith('resources-finalizer.argocd.argoproj.io')) ||
    (isApplicationSet(parent) && parent.root.at('spec', 'syncPolicy', 'preserveResourcesOnDeletion')?.boolean !== true)
  );
}

/** Whether an object's own marks keep it when it leaves its deployer, or when that is deleted. */
export function isKept(object: Resource, deployer: Resource, from: 'Prune' | 'Delete'): boolean {
  if (isFluxKustomization(deployer))
    return (
      ['prune', 'reconcile'].some((name) => markOf(object, `${FLUX}/${name}`) === 'disabled') ||
      markOf(object, `${FLUX}/ssa`) === 'ignore'
    );
  if (!isApplication(deployer)) return false;
  const options = markOf(object, SYNC_OPTIONS);
  const isKeptByHelm = from === 'Delete' && markOf(object, 'helm.sh/resource-policy') === 'keep';
  return (
    isDefinition(object) || isHook(object) || isKeptByHelm || new RegExp(`${from}=(false|confirm)`, 'i').test(options)
  );
}

/** What to write on an object, a commit ahead, to keep it. */
export function keepMarkFor(deployer: Resource): string {
  return isFluxKustomization(deployer) ? `${FLUX}/prune: disabled` : `${SYNC_OPTIONS}: Prune=false`;
}

/** What to do to a deployer, a commit ahead, so that its objects outlive it. */
export function orphaningOf(deployer: Resource, parent: Resource): string {
  if (isFluxKustomization(deployer)) return 'set deletionPolicy: Orphan on it';
  return isApplicationSet(deployer) || isApplicationSet(parent)
    ? 'set preserveResourcesOnDeletion on the ApplicationSet'
    : 'remove its finalizer';
}

/** Whether the deployer deletes an object to make it anew: after a refused update, or at every sync. */
export function forcing(object: Resource, deployer: Resource | undefined): 'on refusal' | 'always' | undefined {
  if (!deployer) return undefined;
  if (isFluxKustomization(deployer)) {
    const isForced = deployer.root.at('spec', 'force')?.boolean || markOf(object, `${FLUX}/force`) === 'enabled';
    return isForced ? 'on refusal' : undefined;
  }
  if (!isApplication(deployer)) return undefined;
  const options = `${syncOptionsOf(deployer)} ${markOf(object, SYNC_OPTIONS)}`;
  return /Force=true/i.test(options) ? (/Replace=true/i.test(options) ? 'always' : 'on refusal') : undefined;
}

/** Whether the deployer may leave a changed field of the live object as it is. */
export function mayLeaveAlone(object: Resource, deployer: Resource | undefined): boolean {
  const ignored = deployer?.root.select('spec.ignoreDifferences[].kind') ?? [];
  const isIgnored = ignored.some(({ text }) => text === object.kind || text === '*');
  return (
    markOf(object, `${FLUX}/reconcile`) === 'disabled' ||
    isCreatedOnly(object) ||
    (isIgnored && syncOptionsOf(deployer!).includes('RespectIgnoreDifferences=true'))
  );
}

/** Whether an object is never updated in place: its deployer deletes it and makes it anew, or leaves it alone. */
export function isRecreated(scope: Scope, object: Resource): boolean {
  const isMarked =
    isHook(object) ||
    isCreatedOnly(object) ||
    markOf(object, `${FLUX}/force`) === 'enabled' ||
    markOf(object, SYNC_OPTIONS).includes('force=true') ||
    /replace|skip/.test(markOf(object, 'kapp.k14s.io/update-strategy'));
  return (
    isMarked ||
    deployersOf(scope, object).some((deployer) => isFluxKustomization(deployer) && forcing(object, deployer))
  );
}

/** Where the files show none, the one that Flux has noted on the live object. */
function deployersOf(scope: Scope, object: Resource): readonly Resource[] {
  const deployers = scope.deployers();
  if (deployers.length > 0) return deployers;
  const labels = existingObjectOf(scope, object)?.existing.root.at('metadata', 'labels');
  const [name, namespace] = ['name', 'namespace'].map((part) => labels?.get(`${FLUX}/${part}`)?.string);
  return name === undefined ? [] : scope.find({ kind: 'Kustomization', group: FLUX, name, namespace }).resources;
}

const isHook = (object: Resource) => ['argocd.argoproj.io/hook', 'helm.sh/hook'].some((name) => markOf(object, name));
const isCreatedOnly = (object: Resource) => /^(ifnotpresent|ignore)$/.test(markOf(object, `${FLUX}/ssa`));

function syncOptionsOf({ root }: Resource): string {
  return root
    .select('spec.syncPolicy.syncOptions[]')
    .map(({ text }) => text)
    .join();
}

function markOf(object: Resource, name: string): string {
  return (object.annotation(name) ?? object.root.at('metadata', 'labels', name))?.text.toLowerCase() ?? '';
}
