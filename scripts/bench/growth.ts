import { join } from 'node:path';
import { FAMILIES } from './families';
import { CHECK, timed } from './throughput';
import {
  deployment,
  median,
  numbers,
  REPORT_PEAK_MEMORY,
  save,
  saveFault,
  saveManifests,
  type Workload,
} from './workloads';

const WORKLOADS: Workload[] = [
  ['files', 50_000, saveManifests],
  ['MB in one file', 50, saveLargeFile],
  ['overlays on one base', 200, saveOverlays],
  ['hosts in one inventory', 5000, saveInventory],
  ...FAMILIES,
];

/** Each workload beside a tenth of itself. Linear growth gives factors of ten or less. */
export function benchGrowth(scratch: string): void {
  save(scratch, 'peak.cjs', REPORT_PEAK_MEMORY);
  for (const [index, [unit, size, saveWorkload]] of WORKLOADS.entries()) {
    const measure = (amount: number) => {
      const folder = join(scratch, `${index}-${amount}`);
      saveWorkload(folder, amount);
      saveFault(folder);
      const runs = numbers(3).map(() =>
        timed(folder, process.execPath, ['--require', join(scratch, 'peak.cjs'), ...CHECK]),
      );
      return {
        ms: median(runs.map(({ ms }) => ms)),
        megabytes: median(runs.map(({ stderr }) => parseInt(stderr, 10) / 1024)),
      };
    };
    const [tenth, whole] = [measure(size / 10), measure(size)];
    const growth = (key: 'ms' | 'megabytes', label: string) =>
      `${tenth[key].toFixed(0)} to ${whole[key].toFixed(0)} ${label} (${(whole[key] / tenth[key]).toFixed(1)}x)`;
    console.log(`${size / 10} to ${size} ${unit}: ${growth('ms', 'ms')}, ${growth('megabytes', 'MB')}`);
  }
}

function saveLargeFile(folder: string, megabytes: number): void {
  const count = Math.floor((megabytes * 1e6) / deployment('app-12345').length);
  save(
    folder,
    'all.yaml',
    numbers(count)
      .map((i) => deployment(`app-${i}`))
      .join('---\n'),
  );
}

function saveOverlays(folder: string, count: number): void {
  save(
    folder,
    'base/apps.yaml',
    numbers(30)
      .map((i) => deployment(`app-${i}`))
      .join('---\n'),
  );
  save(folder, 'base/kustomization.yaml', 'resources: [apps.yaml]\n');
  for (const i of numbers(count)) {
    save(
      folder,
      `overlays/${i}/kustomization.yaml`,
      `resources: [../../base]\nnamespace: site-${i}\nnamePrefix: s${i}-\npatches:\n  - path: size.yaml\n`,
    );
    save(
      folder,
      `overlays/${i}/size.yaml`,
      `apiVersion: apps/v1\nkind: Deployment\nmetadata:\n  name: app-${i % 30}\n  namespace: shop\nspec:\n  replicas: ${i}\n`,
    );
  }
}

function saveInventory(folder: string, hosts: number): void {
  const lines = numbers(hosts).map((i) => `node${i} ansible_host=10.1.${i >> 8}.${i & 255}\n`);
  save(folder, 'inventory/inventory.ini', `[kube_control_plane]\nnode0\n[etcd]\nnode0\n[kube_node]\n${lines.join('')}`);
  save(folder, 'inventory/group_vars/k8s_cluster.yml', 'kube_version: 1.33.5\nkube_network_plugin: calico\n');
  for (const i of numbers(hosts / 10))
    save(folder, `inventory/host_vars/node${i}.yml`, `kubelet_max_pods: ${100 + (i % 10)}\n`);
}
