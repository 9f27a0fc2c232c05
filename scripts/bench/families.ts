// Workloads for the rules that relate many objects, each at ten times the size that is usual for it.
// Every tenth reference names nothing, as the search for what was meant is the costly part.
import { stringify } from 'yaml';
import { deployment, numbers, save, type Workload } from './workloads';

export const FAMILIES: Workload[] = [
  ['Services in loose files', 2000, saveServices],
  ['Services in one overlay', 2000, (folder, count) => saveOverlay(folder, saveServices(folder, count))],
  ['routes on one Gateway', 2000, saveRoutes],
  ['Flux roots of 30 units', 100, saveRoots],
  ['releases, each a Flux unit', 2000, saveReleases],
  ['Argo CD Applications', 2000, saveApplications],
  ['hosts that a play runs on', 5000, (folder, hosts) => savePlaybooks(folder, hosts, 10)],
  ['roles, each with its play', 1000, (folder, roles) => savePlaybooks(folder, 2 * roles, roles)],
];

const REPOSITORY = 'https://git.example.com/shop/deploy.git';
const nameOrMiss = (prefix: string, i: number) => (i % 10 === 9 ? `${prefix}-gone-${i}` : `${prefix}-${i}`);
const yaml = (value: unknown) => stringify(value, { aliasDuplicateObjects: false });

const object = (apiVersion: string, kind: string, name: string, body: object, namespace = 'shop') =>
  yaml({ apiVersion, kind, metadata: { name, namespace }, ...body });

const service = (name: string, app: string) =>
  object('v1', 'Service', name, {
    metadata: { name, namespace: 'shop', labels: { app: name } },
    spec: { selector: { app }, ports: [{ name: 'http', port: 80, targetPort: 'http' }] },
  });

function saveEach(folder: string, count: number, objectsOf: (i: number) => string[]): string[] {
  return numbers(count).map((i) => {
    save(folder, `apps/${i}.yaml`, objectsOf(i).join('---\n'));
    return `${i}.yaml`;
  });
}

const saveOverlay = (folder: string, resources: string[]) =>
  save(folder, 'apps/kustomization.yaml', yaml({ namespace: 'shop', resources }));

function saveServices(folder: string, count: number): string[] {
  return saveEach(folder, count, (i) => {
    const [name, app] = [`app-${i}`, nameOrMiss('app', i)];
    const selector = { matchLabels: { app } };
    return [
      deployment(name),
      service(name, app),
      object('policy/v1', 'PodDisruptionBudget', name, { spec: { maxUnavailable: 1, selector } }),
      object('networking.k8s.io/v1', 'NetworkPolicy', name, { spec: { podSelector: selector } }),
      object('monitoring.coreos.com/v1', 'ServiceMonitor', name, { spec: { selector, endpoints: [{ port: 'http' }] } }),
    ];
  });
}

function saveRoutes(folder: string, count: number): void {
  const gateways = 'gateway.networking.k8s.io/v1';
  const listeners = [{ name: 'web', protocol: 'HTTP', port: 80, hostname: '*.example.com' }];
  save(
    folder,
    'apps/gateway.yaml',
    object(gateways, 'Gateway', 'edge', { spec: { gatewayClassName: 'a', listeners } }),
  );
  const files = saveEach(folder, count, (i) => {
    const [name, host, backend] = [`app-${i}`, `app-${i}.example.com`, nameOrMiss('app', i)];
    const rules = [{ backendRefs: [{ name: backend, port: 80 }] }];
    const paths = [{ path: '/', pathType: 'Prefix', backend: { service: { name: backend, port: { name: 'http' } } } }];
    return [
      service(name, name),
      object(gateways, 'HTTPRoute', name, { spec: { parentRefs: [{ name: 'edge' }], hostnames: [host], rules } }),
      object('networking.k8s.io/v1', 'Ingress', name, { spec: { rules: [{ host, http: { paths } }] } }),
    ];
  });
  saveOverlay(folder, ['gateway.yaml', ...files]);
}

function fluxUnit(name: string, path: string, more: object = {}): string {
  const spec = {
    interval: '1h',
    prune: true,
    sourceRef: { kind: 'GitRepository', name: 'flux-system' },
    path,
    ...more,
  };
  return object('kustomize.toolkit.fluxcd.io/v1', 'Kustomization', name, { spec }, 'flux-system');
}

/** It also deploys the folder of the planted fault. */
function saveRoot(folder: string, root: string, units: string[]): void {
  const spec = { interval: '1h', url: REPOSITORY };
  const source = object('source.toolkit.fluxcd.io/v1', 'GitRepository', 'flux-system', { spec }, 'flux-system');
  const namespace = yaml({ apiVersion: 'v1', kind: 'Namespace', metadata: { name: 'shop' } });
  const planted = fluxUnit('planted', './zz', { targetNamespace: 'shop' });
  save(folder, `${root}/sync.yaml`, [source, fluxUnit('flux-system', `./${root}`), namespace, planted].join('---\n'));
  for (const [i, unit] of units.entries()) save(folder, `${root}/${i}.yaml`, unit);
}

function saveApps(folder: string, count: number): void {
  for (const i of numbers(count))
    save(folder, `apps/${i}/app.yaml`, `${deployment(`app-${i}`)}---\n${service(`app-${i}`, nameOrMiss('app', i))}`);
}

function saveRoots(folder: string, count: number): void {
  saveApps(folder, 30);
  for (const root of numbers(count)) {
    const own = { commonMetadata: { labels: { site: `site-${root}` } } };
    saveRoot(
      folder,
      `clusters/site-${root}`,
      numbers(30).map((i) => fluxUnit(`app-${i}`, `./apps/${i}`, own)),
    );
  }
}

function saveReleases(folder: string, count: number): void {
  const units = numbers(count).map((i) => {
    const name = `app-${i}`;
    const dependsOn = i > 0 ? [{ name: nameOrMiss('app', i >> 1) }] : [];
    const chart = { interval: '1h', url: `oci://registry.example.com/charts/${name}`, ref: { tag: '1.0.0' } };
    const spec = {
      interval: '1h',
      dependsOn,
      chartRef: { kind: 'OCIRepository', name: nameOrMiss('app', i) },
      valuesFrom: [{ kind: 'ConfigMap', name }],
      values: { host: `${name}.\${DOMAIN}` },
    };
    const objects = [
      object('source.toolkit.fluxcd.io/v1', 'OCIRepository', name, { spec: chart }),
      object('helm.toolkit.fluxcd.io/v2', 'HelmRelease', name, { spec }),
      object('v1', 'ConfigMap', name, { data: { 'values.yaml': 'replicas: 2\n' } }),
    ];
    save(folder, `apps/${i}/release.yaml`, objects.join('---\n'));
    return fluxUnit(name, `./apps/${i}`, { dependsOn, postBuild: { substitute: { DOMAIN: 'example.com' } } });
  });
  saveRoot(folder, 'clusters/prod', units);
}

function saveApplications(folder: string, count: number): void {
  saveApps(folder, count);
  const application = (name: string, path: string, namespace = 'shop') => {
    const spec = {
      project: 'default',
      destination: { name: 'in-cluster', namespace },
      source: { repoURL: REPOSITORY, path },
    };
    save(folder, `argocd/${name}.yaml`, object('argoproj.io/v1alpha1', 'Application', name, { spec }, 'argocd'));
  };
  application('root', 'argocd', 'argocd');
  application('planted', 'zz');
  for (const i of numbers(count)) application(`app-${i}`, `apps/${i}`);
}

/** Each role has a group and a play, and one more role runs on all hosts. */
function savePlaybooks(folder: string, hosts: number, roles: number): void {
  const saveRole = (name: string, lacking: string) => {
    const tasks = numbers(10).map((i) => ({
      name: `Step ${i}`,
      template: { src: 'app.conf.j2', dest: `{{ ${name}_folder }}/${i}.conf` },
      when: i === 0 ? `inventory_hostname in groups['service_0']` : `${name}_port > ${i}`,
    }));
    save(folder, `roles/${name}/tasks/main.yml`, yaml(tasks));
    save(folder, `roles/${name}/defaults/main.yml`, `${name}_folder: /etc/${name}\n${name}_port: 80\n`);
    save(folder, `roles/${name}/templates/app.conf.j2`, `listen {{ address }}:{{ ${name}_port }} {{ ${lacking} }}\n`);
  };
  saveRole('common', 'site');
  save(folder, 'group_vars/all.yml', 'site: north\naddress: 0.0.0.0\n');
  const sections = numbers(roles).map((i) => {
    const name = `service_${i}`;
    saveRole(name, i % 10 === 9 ? `${name}_gone` : 'site');
    save(folder, `group_vars/${name}.yml`, `${name}_port: ${1000 + i}\n${name}_unread: true\n`);
    save(folder, `${name}.yml`, yaml([{ hosts: name, roles: ['common', name] }]));
    const members = numbers(hosts / roles).map((k) => i * (hosts / roles) + k);
    for (const k of members.filter((each) => each % 10 === 0))
      save(folder, `host_vars/node${k}.yml`, `address: 10.2.${k >> 8}.${k & 255}\n`);
    return `[${name}]\n${members.map((k) => `node${k} ansible_host=10.1.${k >> 8}.${k & 255}\n`).join('')}`;
  });
  save(folder, 'inventory.ini', sections.join('\n'));
  save(folder, 'site.yml', yaml([{ hosts: 'all', roles: ['common'] }]));
}
