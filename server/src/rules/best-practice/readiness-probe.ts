import { podTemplateOf } from '../../kubernetes/workloads/pods';
import { protocolOf } from '../../kubernetes/workloads/ports';
import { addField } from '../../text/edit/edits';
import { show } from '../../text/wording';
import { resourceRule, unsafeFix } from '../rule';

export const readinessProbe = resourceRule({
  id: 'best-practice/readiness-probe',
  severity: 'warning',
  summary: 'A container that serves a port has no readiness probe.',
  why: `Its pod counts as ready as soon as the process starts, so a rollout sends it requests too early and goes on even if it never answers.
Liveness probes are not asked for: a careless one restarts healthy pods under load.`,
  fixes: 'unsafe',
  preset: 'best-practice',
  kinds: [
    'Deployment',
    'StatefulSet',
    'DaemonSet',
    'ReplicaSet',
    'ReplicationController',
    'Rollout',
    'DeploymentConfig',
  ],
  example: {
    settings: { presets: ['best-practice'] },
    files: {
      'deployment.yaml': `
        apiVersion: apps/v1
        kind: Deployment
        metadata:
          name: web
        spec:
          selector:
            matchLabels: {app: web}
          template:
            metadata:
              labels: {app: web}
            spec:
              containers:
                - name: «web»
                  image: nginx:1.29
                  ports:
                    - containerPort: 80`,
    },
  },
  check({ resource, report }) {
    for (const container of podTemplateOf(resource)?.select('spec.containers[]') ?? []) {
      const name = container.get('name');
      const served = container.select('ports[]').find((port) => protocolOf(port) === 'TCP');
      if (!name || !served || container.get('readinessProbe')) continue;
      const port = served.get('name')?.string ?? served.get('containerPort')?.number;
      const canAdd = port !== undefined && !container.field('readinessProbe');
      const edits = canAdd ? addField(container, 'readinessProbe', { tcpSocket: { port } }) : undefined;
      const message = `Container ${show(name)} serves a port but has no readinessProbe, so it gets requests before it can answer them.`;
      report(name, message, { fix: unsafeFix(`Probe port ${port}`, edits) });
    }
  },
});
