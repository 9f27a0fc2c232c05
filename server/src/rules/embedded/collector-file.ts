import { documentRule } from '../rule';
import { checkPipelinesIn } from './pipelines';
import { inputFilesOf } from './texts';

export const collectorFile = documentRule({
  id: 'embedded/collector-file',
  severity: 'warning',
  summary:
    "In a file that a kustomization reads, an OpenTelemetry Collector's pipeline names a component that is not defined.",
  why: 'The collector does not start. The file may be merged with other configuration, so a name is reported only when another of its type is defined.',
  prevents: ['which is not configured'],
  roles: ['kustomization'],
  example: {
    files: {
      'kustomization.yaml': `
        configMapGenerator:
          - name: collector
            files: [config.yaml]`,
      'config.yaml': `
        processors:
          attributes/prod: {}
        service:
          pipelines:
            traces:
              processors: [«attributes/stage»]`,
    },
  },
  check: (context) => checkPipelinesIn(context, context.once(inputFilesOf)),
});
