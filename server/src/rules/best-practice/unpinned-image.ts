import { containersOf, podTemplateOf } from '../../kubernetes/workloads/pods';
import { show } from '../../text/wording';
import { resourceRule } from '../rule';

const MOVING_TAGS = new Set(['latest', 'stable', 'main', 'master', 'edge', 'nightly']);

export const unpinnedImage = resourceRule({
  id: 'best-practice/unpinned-image',
  severity: 'warning',
  summary: 'An image has no digest, and no tag or one that moves, such as latest.',
  why:
    'Pods of one workload may then run different code, and a rollback brings nothing back. ' +
    'No fix is offered, since only the registry knows the versions.',
  preset: 'best-practice',
  example: {
    settings: { presets: ['best-practice'] },
    files: {
      'pod.yaml': `
        apiVersion: v1
        kind: Pod
        metadata:
          name: web
        spec:
          containers:
            - name: web
              image: «nginx:latest»
              resources:
                requests: {cpu: 100m, memory: 64Mi}`,
    },
  },
  check({ resource, report }) {
    const template = podTemplateOf(resource);
    for (const container of template ? containersOf(template) : []) {
      const image = container.get('image');
      const text = image?.string?.trim();
      // ko and its like replace a reference with a scheme when they build.
      if (!image || !text || text.includes('@') || text.includes('://')) continue;
      const [, tag] = text.slice(text.lastIndexOf('/') + 1).split(':');
      if (tag !== undefined && !MOVING_TAGS.has(tag)) continue;
      const fault = tag ? 'has a tag that moves' : 'has no tag, which means "latest"';
      report(image, `The image ${show(image)} ${fault}. Name a version or a digest.`);
    }
  },
});
