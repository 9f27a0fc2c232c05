import { keyedTargetsOf } from '../../kubernetes/references/target-keys';
import { containersOf, podTemplateOf } from '../../kubernetes/workloads/pods';
import type { Node } from '../../text/tree';
import { show } from '../../text/wording';
import { changeTo, type ResourceContext, resourceRule } from '../rule';
import { closestFileName } from './likeness';
import { adviceOn, onlyChoice, resolvedLinks, titleOfTarget, type ResolvedLink } from './links';

export const subPath = resourceRule({
  id: 'reference/sub-path',
  severity: 'warning',
  summary: 'A `subPath` names no file of its ConfigMap or Secret volume.',
  why: `The kubelet makes an empty folder of that name and mounts it. Over a file of the image the container cannot start;
anywhere else the program finds a folder in place of its file. With \`items\`, a file is called by its \`path\` and not by its \`key\`.`,
  prevents: ['not a directory', 'Are you trying to mount a directory onto a file'],
  fixes: 'unsafe',
  example: {
    files: {
      'web.yaml': `
        apiVersion: v1
        kind: ConfigMap
        metadata:
          name: web
        data:
          nginx.conf: "events {}"
        ---
        apiVersion: v1
        kind: Pod
        metadata:
          name: web
        spec:
          containers:
            - name: web
              image: nginx:1.29
              volumeMounts:
                - name: settings
                  mountPath: /etc/nginx/nginx.conf
                  subPath: «ngnix.conf»
          volumes:
            - name: settings
              configMap:
                name: web`,
    },
  },
  check(context) {
    const template = podTemplateOf(context.resource);
    const volumes = template?.select('spec.volumes[]') ?? [];
    if (volumes.length === 0) return;
    for (const mount of containersOf(template).flatMap((container) => container.select('volumeMounts[]'))) {
      const path = mount.get('subPath');
      const volume = path && volumes.find((each) => each.get('name')?.text === mount.get('name')?.text);
      const source = volume?.get('configMap') ?? volume?.get('secret');
      const resolved = source && context.once(resolvedLinks).find(({ link }) => link.holder === source);
      if (path && resolved && !resolved.link.optional) checkPath(context, path, resolved);
    }
  },
});

function checkPath(context: ResourceContext, path: Node, { link, match }: ResolvedLink): void {
  const wanted = path.string?.replace(/^\.\/|\/$/g, '');
  // The kubelet keeps entries of its own, such as `..data`.
  if (!wanted || wanted === '.' || wanted.startsWith('..')) return;
  const targets = keyedTargetsOf(match, link);
  const items = link.holder.get('items');
  const isListed = items !== undefined && (items.isUnknown || items.items.length > 0);
  const keys = targets.length > 0 ? [...new Set(targets.flatMap((target) => target.keys))] : undefined;
  const files = isListed ? pathsOf(items) : keys;
  if (!files || files.some((file) => `${file}/`.startsWith(`${wanted}/`))) return;
  const meant = closestFileName(wanted, files) ?? onlyChoice(files);
  const lack = isListed
    ? `The volume's "items" have no path`
    : `${titleOfTarget(targets[0]!.resource, link)} has no key`;
  const fault = `${lack} ${show(path)}, so an empty folder is mounted in place of the file (not a directory).`;
  const lists = isListed ? [items] : targets.map(({ resource }) => resource.location);
  context.report(path, fault + adviceOn(context, meant, 'The volume has', files), {
    related: lists.map((at) => ({ at, message: "The volume's files" })),
    fix: changeTo(path, meant),
  });
}

/** Undefined if some are unknown. */
function pathsOf(items: Node): string[] | undefined {
  return items.holdsUnknown ? undefined : items.select('[].path').map(({ text }) => text);
}
