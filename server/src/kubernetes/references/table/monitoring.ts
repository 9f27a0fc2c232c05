// The Prometheus and Grafana operators.
import type { Node } from '../../../text/tree';
import type { Resource } from '../../resource';
import type { Subject } from '../rows';

const PROMETHEUS = 'monitoring.coreos.com';
const GRAFANA = 'grafana.integreatly.org';
const CREDENTIALS = '{basicAuth.*,bearerTokenSecret,authorization.credentials,tlsConfig.keySecret,tlsConfig.*.secret}';

function staysAtHome(_labels: Node, { root, namespace }: Resource): boolean {
  const selector = root.at('spec', 'namespaceSelector');
  const isAny = selector?.get('any') !== undefined && selector.get('any')?.boolean !== false;
  return (
    !isAny &&
    !selector?.holdsUnknown &&
    (selector?.select('matchNames[]') ?? []).every(({ text }) => text === (namespace ?? text))
  );
}

const MONITOR = { at: 'spec.selector.matchLabels', when: staysAtHome, effect: 'nothing is scraped' };

export const monitoring: Subject = {
  passive: `${PROMETHEUS}/{ServiceMonitor,PodMonitor,Probe,ScrapeConfig,PrometheusRule,AlertmanagerConfig} ${GRAFANA}/Grafana{Dashboard,Datasource,Folder}`,
  references: [
    {
      from: `${PROMETHEUS}/{ServiceMonitor,PodMonitor,Probe,ScrapeConfig}`,
      at: `spec{.endpoints[],.podMetricsEndpoints[],}.${CREDENTIALS}`,
      to: 'Secret',
      keysAt: 'key',
      optional: 'optional',
      effect: 'the operator leaves it out of the configuration, and nothing is scraped',
    },
    {
      from: `${PROMETHEUS}/AlertmanagerConfig`,
      at: 'spec.receivers[].*[].*',
      when: (selector) => selector.get('key') !== undefined,
      to: 'Secret',
      keysAt: 'key',
      optional: 'optional',
      effect: 'the operator leaves it out of the configuration, and no alert is sent',
    },
    {
      from: `${GRAFANA}/GrafanaDashboard`,
      at: 'spec.configMapRef',
      to: 'ConfigMap',
      keysAt: 'key',
      optional: 'optional',
      effect: 'the dashboard is not imported',
    },
    {
      from: `${GRAFANA}/GrafanaDashboard`,
      at: 'spec',
      nameAt: 'folderRef',
      to: `${GRAFANA}/GrafanaFolder`,
      effect: 'the dashboard is not imported',
    },
    {
      from: `${GRAFANA}/GrafanaDatasource`,
      at: 'spec.valuesFrom[].valueFrom.secretKeyRef',
      to: 'Secret',
      keysAt: 'key',
      optional: 'optional',
      effect: 'the data source is not made',
    },
  ],
  innerReferences: [
    {
      from: `${PROMETHEUS}/AlertmanagerConfig`,
      at: 'spec.route.{receiver,routes[].receiver,routes[].routes[].receiver}',
      among: 'spec.receivers[].name',
      effect: 'the operator leaves it out of the configuration, and no alert is sent',
    },
  ],
  selectors: [
    { ...MONITOR, from: `${PROMETHEUS}/ServiceMonitor`, selects: 'Service', portsAt: 'spec.endpoints[].port' },
    { ...MONITOR, from: `${PROMETHEUS}/PodMonitor`, selects: 'pods', portsAt: 'spec.podMetricsEndpoints[].port' },
  ],
  outputs: [{ from: `${GRAFANA}/Grafana`, makes: 'Service', nameAt: 'metadata.name', names: '*-service' }],
};
