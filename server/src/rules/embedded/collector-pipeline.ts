import { isSound } from '../../text/yaml/document';
import { parseEmbedded } from '../../text/yaml/embedded';
import { resourceRule } from '../rule';
import { checkPipelines, checkPipelinesIn } from './pipelines';
import { KINDS_WITH_TEXTS, textsOf } from './texts';

export const collectorPipeline = resourceRule({
  id: 'embedded/collector-pipeline',
  severity: 'warning',
  summary: "An OpenTelemetry Collector's pipeline names a receiver, processor or exporter that is not defined.",
  why: `The collector does not start. Helm values and ConfigMaps may be merged with other configuration, so there a name such as
\`attributes/stage\` is reported only when another of its type is defined.`,
  prevents: ['which is not configured'],
  kinds: ['OpenTelemetryCollector', 'HelmRelease', ...KINDS_WITH_TEXTS],
  example: {
    files: {
      'collector.yaml': `
        apiVersion: opentelemetry.io/v1beta1
        kind: OpenTelemetryCollector
        metadata:
          name: traces
        spec:
          config:
            receivers:
              otlp: {}
            exporters:
              debug: {}
            service:
              pipelines:
                traces:
                  receivers: [otlp]
                  processors: [«batch»]
                  exporters: [debug]`,
    },
  },
  check(context) {
    const { kind, root } = context.resource;
    const config = kind === 'OpenTelemetryCollector' ? root.at('spec', 'config') : undefined;
    const whole = config?.kind === 'scalar' ? parseEmbedded(config).find(isSound)?.root : config;
    if (whole) return checkPipelines(context, whole, !root.at('spec', 'args', 'config'));
    checkPipelines(context, root.at('spec', 'values', 'config'), false);
    checkPipelinesIn(context, context.once(textsOf));
  },
});
