// The annotations that the server reads on a pod or a pod template.
import { APPARMOR_ANNOTATION_PREFIX } from '../../../kubernetes/workloads/pods';
import type { Site } from '../../../schema/walk';
import type { Node } from '../../../text/tree';
import { quote } from '../../../text/wording';
import {
  all,
  containerNames,
  containerSites,
  fieldValue,
  holdsJson,
  matching,
  MAX_INT32,
  memberSite,
  must,
  siteAt,
  UNSET,
  withoutBacksteps,
  type Constraint,
  type Validator,
} from '../constraints';

const POD_SECCOMP = 'seccomp.security.alpha.kubernetes.io/pod';
const CONTAINER_SECCOMP_PREFIX = 'container.seccomp.security.alpha.kubernetes.io/';

const deletionCost = must(
  'be a 32bit integer',
  (text) => /^(0|[1-9]\d*|-\d+)$/.test(text) && Number(text) <= MAX_INT32 && Number(text) >= -MAX_INT32 - 1,
);
const appArmorProfile = matching(
  /^($|runtime\/default$|unconfined$|localhost\/)/,
  'be runtime/default, unconfined or localhost/NAME',
);
const seccompProfile = all(
  matching(
    /^((runtime|docker)\/default$|unconfined$|localhost\/(?!\/))/,
    'be runtime/default, unconfined or localhost/ with a relative path',
  ),
  withoutBacksteps,
);
export const jsonList = must('hold a JSON list', (text) => text === '' || holdsJson(text, 'array'));

export const podAnnotations: Constraint = (pod, validator) => {
  const annotations = siteAt(pod, 'metadata', 'annotations');
  if (!annotations) return;
  for (const field of annotations.node.fields) {
    const { name } = field;
    if (!name.includes('kubernetes.io/') || field.isNull || field.hasUnknownName) continue;
    const site = memberSite(annotations, field);
    if (name === 'controller.kubernetes.io/pod-deletion-cost') deletionCost(site, validator);
    else if (name === 'scheduler.alpha.kubernetes.io/tolerations') jsonList(site, validator);
    else if (name === 'kubernetes.io/config.mirror') checkMirror(site, pod, validator);
    else if (name === POD_SECCOMP) checkSeccomp(site, pod.node.get('spec'), validator);
    else if (name.startsWith(CONTAINER_SECCOMP_PREFIX))
      checkSeccomp(site, containerNamed(name.slice(CONTAINER_SECCOMP_PREFIX.length), pod), validator);
    else if (name.startsWith(APPARMOR_ANNOTATION_PREFIX))
      checkAppArmor(site, pod, name.slice(APPARMOR_ANNOTATION_PREFIX.length), validator);
  }
};

function containerNamed(name: string, pod: Site): Node | undefined {
  return containerSites(siteAt(pod, 'spec')).find(({ node }) => node.get('name')?.string === name)?.node;
}

function checkMirror(site: Site, pod: Site, validator: Validator): void {
  if (fieldValue(pod.node.get('spec'), 'nodeName') !== UNSET) return;
  validator.refuse('conflict', site, 'a mirror pod must set "nodeName"', { at: site.node.key });
}

/** `owner` is the pod's spec or a container. */
function checkSeccomp(site: Site, owner: Node | undefined, validator: Validator): void {
  seccompProfile(site, validator);
  const annotated = site.node.string === 'docker/default' ? 'runtime/default' : site.node.string;
  requireSameProfile(site, annotated, owner?.at('securityContext', 'seccompProfile'), validator);
}

function checkAppArmor(site: Site, pod: Site, name: string, validator: Validator): void {
  appArmorProfile(site, validator);
  if (containerNames(pod.node, 'spec')?.has(name) === false) {
    validator.refuse('undeclared', site, `there is no container named ${quote(name)}`, { at: site.node.key });
  }
  const container = containerNamed(name, pod);
  if (!container || container.get('securityContext')?.holdsUnknown) return;
  // In a Pod the annotation is copied to a container that has no profile, which then overrides that of the pod.
  const isCopied = validator.resource.kind === 'Pod' && site.node.string !== '' && site.node.string !== 'localhost/';
  const inherited = isCopied ? undefined : pod.node.at('spec', 'securityContext', 'appArmorProfile');
  requireSameProfile(
    site,
    site.node.string,
    container.at('securityContext', 'appArmorProfile') ?? inherited,
    validator,
  );
}

function requireSameProfile(
  annotation: Site,
  annotated: string | undefined,
  field: Node | undefined,
  validator: Validator,
): void {
  const wanted = field && !field.holdsUnknown ? annotationFor(field) : undefined;
  if (!field || wanted === undefined || annotated === undefined || annotated === wanted) return;
  const demand = `the profile in annotation and field must match, and "${field.name}" says ${quote(wanted)}`;
  validator.refuse('conflict', annotation, demand, { related: [{ at: field, message: 'The field is here.' }] });
}

function annotationFor(profile: Node): string | undefined {
  const type = profile.get('type')?.string;
  if (type === 'Localhost') return `localhost/${profile.get('localhostProfile')?.text ?? ''}`;
  return type === 'Unconfined' ? 'unconfined' : type === 'RuntimeDefault' ? 'runtime/default' : undefined;
}
