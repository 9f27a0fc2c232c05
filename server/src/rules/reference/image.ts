import { containersOf, podTemplateOf, WORKLOAD_KINDS } from '../../kubernetes/workloads/pods';
import { show } from '../../text/wording';
import { imageFault, isImagePlaceholder } from '../../values/image-reference';
import { resourceRule } from '../rule';

export const image = resourceRule({
  id: 'reference/image',
  severity: 'warning',
  summary: 'The image of a container or an ImageStream is no valid image reference.',
  why: `The API server takes any text as an image, and the kubelet then cannot parse it. Text that looks as if a tool will replace it,
such as \`ko://…\`, \`<image>\` or a word in capitals, is not reported.`,
  prevents: ['InvalidImageName', 'invalid reference format'],
  kinds: [...WORKLOAD_KINDS, 'Rollout', 'ImageStream'],
  example: {
    files: {
      'pod.yaml': `
        apiVersion: v1
        kind: Pod
        metadata:
          name: web
        spec:
          containers:
            - name: web
              image: «https://registry.example/web:1.2»`,
    },
  },
  check({ resource, report }) {
    const imported = resource.root
      .select('spec.tags[].from')
      .filter((from) => from.get('kind')?.string === 'DockerImage');
    const images = [
      ...containersOf(podTemplateOf(resource)).flatMap((container) => container.select('image')),
      ...imported.flatMap((from) => from.select('name')),
    ];
    for (const node of images) {
      // What a kustomization's "images" make is reported there, also for containers that are out of view.
      const fault = node.string && !node.traits?.derived ? imageFault(node.text) : undefined;
      if (fault && !isImagePlaceholder(node.text))
        report(node, `The image cannot be pulled: ${fault} (InvalidImageName). It is ${show(node)}.`);
    }
  },
});
