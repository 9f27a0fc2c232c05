// The annotations that the server reads on a pod or a pod template.
import { APPARMOR_ANNOTATION_PREFIX } from '../../../kubernetes/workloads/pods';
import type { Site } from '../../../schema/walk';
import type { Node } from '../../../text/tree';
import { quote } from '../../../text/wording';
import {
  all,
  containerNames,
  containerSites,
  holdsJson,
  matching,
  MAX_INT32,
  memberSite,
  must,
  settingOf,
  siteAt,
  UNSET,
  withoutBacksteps,
  type Constraint,
  type Judge,
} from '../vocabulary';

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

export const podAnnotations: Constraint = (pod, judge) => {
  const annotations = siteAt(pod, 'metadata', 'annotations');
  if (!annotations) return;
  for (const field of annotations.node.fields) {
    const { name } = field;
    if (!name.includes('kubernetes.io/') || field.isNull || field.hasUnknownName) continue;
    const site = memberSite(annotations, field);
    if (name === 'controller.kubernetes.io/pod-deletion-cost') deletionCost(site, judge);
    else if (name === 'scheduler.alpha.kubernetes.io/tolerations') jsonList(site, judge);
    else if (name === 'kubernetes.io/config.mirror') judgeMirror(site, pod, judge);
    else if (name === POD_SECCOMP) judgeSeccomp(site, pod.node.get('spec'), judge);
    else if (name.startsWith(CONTAINER_SECCOMP_PREFIX))
      judgeSeccomp(site, containerNamed(name.slice(CONTAINER_SECCOMP_PREFIX.length), pod), judge);
    else if (name.startsWith(APPARMOR_ANNOTATION_PREFIX))
      judgeAppArmor(site, pod, name.slice(APPARMOR_ANNOTATION_PREFIX.length), judge);
  }
};

function containerNamed(name: string, pod: Site): Node | undefined {
  return containerSites(siteAt(pod, 'spec')).find(({ node }) => node.get('name')?.string === name)?.node;
}

function judgeMirror(site: Site, pod: Site, judge: Judge): void {
  if (settingOf(pod.node.get('spec'), 'nodeName') !== UNSET) return;
  judge.refuse('conflict', site, 'a mirror pod must set "nodeName"', { at: site.node.key });
}

/** `owner` is the pod's spec or a container. */
function judgeSeccomp(site: Site, owner: Node | undefined, judge: Judge): void {
  seccompProfile(site, judge);
  const annotated = site.node.string === 'docker/default' ? 'runtime/default' : site.node.string;
  demandSameProfile(site, annotated, owner?.at('securityContext', 'seccompProfile'), judge);
}

function judgeAppArmor(site: Site, pod: Site, name: string, judge: Judge): void {
  appArmorProfile(site, judge);
  if (containerNames(pod.node, 'spec')?.has(name) === false) {
    judge.refuse('undeclared', site, `there is no container named ${quote(name)}`, { at: site.node.key });
  }
  const container = containerNamed(name, pod);
  if (!container || container.get('securityContext')?.holdsUnknown) return;
  // In a Pod the annotation is copied to a container that has no profile, which then overrides that of the pod.
  const isCopied = judge.resource.kind === 'Pod' && site.node.string !== '' && site.node.string !== 'localhost/';
  const inherited = isCopied ? undefined : pod.node.at('spec', 'securityContext', 'appArmorProfile');
  demandSameProfile(site, site.node.string, container.at('securityContext', 'appArmorProfile') ?? inherited, judge);
}

function demandSameProfile(
  annotation: Site,
  annotated: string | undefined,
  field: Node | undefined,
  judge: Judge,
): void {
  const wanted = field && !field.holdsUnknown ? annotationFor(field) : undefined;
  if (!field || wanted === undefined || annotated === undefined || annotated === wanted) return;
  judge.refuse(
    'conflict',
    annotation,
    `the profile in annotation and field must match, and "${field.name}" says ${quote(wanted)}`,
    {
      related: [{ at: field, message: 'The field is here.' }],
    },
  );
}

function annotationFor(profile: Node): string | undefined {
  const type = profile.get('type')?.string;
  if (type === 'Localhost') return `localhost/${profile.get('localhostProfile')?.text ?? ''}`;
  return type === 'Unconfined' ? 'unconfined' : type === 'RuntimeDefault' ? 'runtime/default' : undefined;
}
