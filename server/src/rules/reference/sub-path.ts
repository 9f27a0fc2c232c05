import { keyedTargetsOf } from '../../kubernetes/references/target-keys';
import { containersOf, podTemplateOf } from '../../kubernetes/workloads/pods';
import type { Node } from '../../text/tree';
import { didYouMean, quote, show } from '../../text/wording';
import { changeTo, type ResourceContext, resourceRule } from '../rule';
import { closestFileName } from './likeness';
import { choices, resolvedLinks, titleOfTarget } from './links';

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
    if (!template || volumes.length === 0) return;
    for (const mount of containersOf(template).flatMap((container) => container.select('volumeMounts[]'))) {
      const path = mount.get('subPath');
      const volume = path && volumes.find((each) => each.get('name')?.text === mount.get('name')?.text);
      const source = volume?.get('configMap') ?? volume?.get('secret');
      if (path && source) checkPath(context, path, source);
    }
  },
});

function checkPath(context: ResourceContext, path: Node, source: Node): void {
  const wanted = path.string?.replace(/^\.\/|\/$/g, '');
  // The kubelet keeps entries of its own, such as `..data`.
  if (!wanted || wanted === '.' || wanted.startsWith('..')) return;
  const name = source.get('secretName') ?? source.get('name');
  const resolved = context.once(resolvedLinks).find(({ link }) => link.node === name);
  if (!resolved || resolved.link.optional) return;
  const targets = keyedTargetsOf(resolved.match, resolved.link);
  const items = source.get('items');
  const isListed = items !== undefined && (items.isUnknown || items.items.length > 0);
  const keys = targets.length > 0 ? [...new Set(targets.flatMap((target) => target.keys))] : undefined;
  const files = isListed ? pathsOf(items) : keys;
  if (!files || files.some((file) => `${file}/`.startsWith(`${wanted}/`))) return;
  const meant = closestFileName(wanted, files) ?? (files.length === 1 ? files[0] : undefined);
  const lack = isListed
    ? `The volume's "items" have no path`
    : `${titleOfTarget(targets[0]!.resource, resolved.link)} has no key`;
  const advice = didYouMean(meant) || choices(context, 'The volume has', files.map(quote));
  context.report(
    path,
    `${lack} ${show(path)}, so an empty folder is mounted in place of the file (not a directory).${advice}`,
    {
      related: (isListed ? [items] : targets.map(({ resource }) => resource.location)).map((at) => ({
        at,
        message: "The volume's files",
      })),
      fix: changeTo(path, meant),
    },
  );
}

/** Undefined if some are unknown. */
function pathsOf(items: Node): string[] | undefined {
  return items.holdsUnknown ? undefined : items.select('[].path').map(({ text }) => text);
}
