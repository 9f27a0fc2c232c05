// The annotations that the server reads on a pod or a pod template.
import type { Site } from '../../../schema/walk';
import type { Node } from '../../../text/tree';
import { quote } from '../../../text/wording';
import {
  all, containerNames, containerSites, matching, MAX_INT32, memberSite, must, settingOf, siteAt, type Constraint, type Judge,
} from '../vocabulary';

const APPARMOR_PREFIX = 'container.apparmor.security.beta.kubernetes.io/';
const SECCOMP_KEY = /^(seccomp\.security\.alpha\.kubernetes\.io\/pod$|container\.seccomp\.security\.alpha\.kubernetes\.io\/)/;

const deletionCost = must(
  'be a 32bit integer',
  (text) => /^(0|[1-9]\d*|-\d+)$/.test(text) && Number(text) <= MAX_INT32 && Number(text) >= -MAX_INT32 - 1,
);
const appArmorProfile = matching(/^($|runtime\/default$|unconfined$|localhost\/)/, 'be runtime/default, unconfined or localhost/NAME');
const seccompProfile = all(
  matching(/^((runtime|docker)\/default$|unconfined$|localhost\/(?!\/))/, 'be runtime/default, unconfined or localhost/ with a relative path'),
  must('not contain ".."', (profile) => !profile.split('/').includes('..')),
);

export const podAnnotations: Constraint = (pod, judge) => {
  const annotations = siteAt(pod, 'metadata', 'annotations');
  if (!annotations) return;
  for (const field of annotations.node.fields) {
    const { name } = field;
    if (!name.includes('kubernetes.io/') || field.isNull || field.hasUnknownName) continue;
    const site = memberSite(annotations, field);
    if (name === 'controller.kubernetes.io/pod-deletion-cost') deletionCost(site, judge);
    else if (SECCOMP_KEY.test(name)) seccompProfile(site, judge);
    else if (name.startsWith(APPARMOR_PREFIX)) judgeAppArmor(site, pod, name.slice(APPARMOR_PREFIX.length), judge);
    else if (name === 'kubernetes.io/config.mirror' && settingOf(pod.node.get('spec'), 'nodeName') === '') {
      judge.refuse('conflict', site, 'a mirror pod must set "nodeName"', { at: field.key });
    }
  }
};

function judgeAppArmor(site: Site, pod: Site, container: string, judge: Judge): void {
  appArmorProfile(site, judge);
  if (containerNames(pod.node, 'spec')?.has(container) === false) {
    judge.refuse('undeclared', site, `there is no container named ${quote(container)}`, { at: site.node.key });
  }
  const own = containerSites(siteAt(pod, 'spec')).find(({ node }) => node.get('name')?.string === container)?.node;
  if (!own || own.get('securityContext')?.holdsUnknown) return;
  // In a Pod the annotation is copied to a container that has no profile, which then overrides that of the pod.
  const inherited = judge.resource.kind === 'Pod' && site.node.string ? undefined : pod.node.at('spec', 'securityContext', 'appArmorProfile');
  const field = own.at('securityContext', 'appArmorProfile') ?? inherited;
  const wanted = field && !field.holdsUnknown ? annotationFor(field) : undefined;
  if (!wanted || (site.node.string ?? wanted) === wanted) return;
  judge.refuse('conflict', site, 'the annotation must match "appArmorProfile"', { related: [{ at: field!, message: 'The field is here.' }] });
}

function annotationFor(profile: Node): string | undefined {
  const type = profile.get('type')?.string;
  if (type === 'Localhost') return `localhost/${profile.get('localhostProfile')?.text ?? ''}`;
  return type === 'Unconfined' ? 'unconfined' : type === 'RuntimeDefault' ? 'runtime/default' : undefined;
}
