// Small objects around the part that a test is about, which is written in flow style.
export const object = (apiVersion, kind, rest, metadata = 'name: web') => ({
  'a.yaml': `apiVersion: ${apiVersion}\nkind: ${kind}\nmetadata: {${metadata}}\n${rest}\n`,
});

const podSpec = (container, spec) =>
  `{containers: [{name: web, image: web${container && `, ${container}`}}]${spec && `, ${spec}`}}`;

export const pod = (container, spec = '') => object('v1', 'Pod', `spec: ${podSpec(container, spec)}`);
export const service = (spec) => object('v1', 'Service', `spec: {${spec}}`);

export const workload = (kind, { selector = 'app: web', labels = 'app: web', container = '', spec = '' }) =>
  object(
    'apps/v1',
    kind,
    `spec:\n  selector: {matchLabels: {${selector}}}\n  template: {metadata: {labels: {${labels}}}, spec: ${podSpec(container, '')}}\n  ${spec}`,
  );

export const cronJob = (spec) =>
  object(
    'batch/v1',
    'CronJob',
    `spec: {${spec}, jobTemplate: {spec: {template: {spec: ${podSpec('', 'restartPolicy: Never')}}}}}`,
  );

export const release = (kubernetesVersion) => ({ kubernetesVersion });
