// Asks a real API server's Pod Security admission about random pods, and compares the controls that it names with ours.
import assert from 'node:assert/strict';
import fc from 'fast-check';
import { startApiServer } from '../../scripts/lib/api-server';
import { workspaceOf } from '../support/workspace';

const PODS = 250;
const POLICIES = ['baseline', 'restricted'].flatMap((level) =>
  ['latest', 'v1.30', 'v1.24', 'v1.21'].map((version) => ({ level, version })),
);

const rarely = (...values) =>
  fc.oneof({ arbitrary: fc.constant(undefined), weight: 12 }, { arbitrary: fc.constantFrom(...values), weight: 1 });
const mostly = (usual, ...others) =>
  fc.oneof(
    { arbitrary: fc.constant(usual), weight: 12 },
    { arbitrary: fc.constantFrom(undefined, ...others), weight: 1 },
  );
const profiles = [{ type: 'RuntimeDefault' }, { type: 'Unconfined' }, { type: 'Localhost', localhostProfile: 'own' }];
const probeHosts = [
  { tcpSocket: { port: 80 } },
  { tcpSocket: { port: 80, host: 'db' } },
  { httpGet: { port: 80, host: 'db' } },
];
const sysctls = [
  'kernel.shm_rmid_forced',
  'kernel.msgmax',
  'net.ipv4.ip_local_reserved_ports',
  'net.ipv4.tcp_keepalive_time',
  'net.ipv4.tcp_rmem',
];
const volumes = [
  { emptyDir: {} },
  { hostPath: { path: '/' } },
  { nfs: { server: 'a', path: '/' } },
  { configMap: { name: 'a' } },
  { csi: { driver: 'a.example.com' } },
];
const shared = {
  runAsUser: rarely(0, 1000),
  appArmorProfile: rarely(...profiles),
  seLinuxOptions: rarely(
    { type: 'container_t' },
    { type: 'container_engine_t' },
    { type: 'spc_t' },
    { user: 'a' },
    { role: 'a' },
    { level: 's0' },
  ),
};

const container = (name, more = {}) =>
  fc
    .record({
      name: fc.constant(name),
      image: fc.constant('app:1'),
      securityContext: fc.record({
        ...shared,
        privileged: rarely(true, false),
        allowPrivilegeEscalation: mostly(false, true),
        capabilities: mostly(
          { drop: ['ALL'] },
          { drop: ['all'] },
          ...['NET_BIND_SERVICE', 'CHOWN', 'SYS_ADMIN', 'CAP_KILL'].map((added) => ({ drop: ['ALL'], add: [added] })),
        ),
        runAsNonRoot: rarely(true, false),
        seccompProfile: rarely(...profiles),
        procMount: rarely('Default', 'Unmasked'),
      }),
      ...more,
    })
    .map((drawn) =>
      drawn.securityContext.privileged
        ? { ...drawn, securityContext: { ...drawn.securityContext, allowPrivilegeEscalation: undefined } }
        : drawn,
    );

const linuxPod = fc.record({
  annotations: rarely(
    ...['runtime/default', 'unconfined', 'localhost/own'].map((profile) => ({
      'container.apparmor.security.beta.kubernetes.io/main': profile,
    })),
  ),
  spec: fc.record({
    containers: fc.tuple(
      container('main', {
        ports: rarely([{ containerPort: 80, hostPort: 80 }], [{ containerPort: 80, hostPort: 0 }]),
        readinessProbe: rarely(...probeHosts),
        lifecycle: rarely({ preStop: probeHosts[2] }),
      }),
    ),
    initContainers: fc.option(fc.tuple(container('init')), { nil: undefined, freq: 2 }),
    hostNetwork: rarely(true, false),
    hostPID: rarely(true),
    hostIPC: rarely(true),
    hostUsers: fc.constantFrom(undefined, undefined, false),
    volumes: fc.option(fc.constantFrom(...volumes.map((source) => [{ name: 'a', ...source }])), {
      nil: undefined,
      freq: 2,
    }),
    securityContext: fc.record({
      ...shared,
      runAsNonRoot: mostly(true, false),
      seccompProfile: mostly(...profiles),
      sysctls: fc.oneof(
        fc.constant(undefined),
        fc.constant(undefined),
        fc.constantFrom(...sysctls.map((name) => [{ name, value: '1' }])),
      ),
    }),
  }),
});

const windowsPod = fc
  .record({ runAsNonRoot: mostly(true, false), hostProcess: fc.boolean() })
  .map(({ runAsNonRoot, hostProcess }) => ({
    annotations: undefined,
    spec: {
      os: { name: 'windows' },
      hostNetwork: hostProcess,
      securityContext: { runAsNonRoot, windowsOptions: { hostProcess } },
      containers: [{ name: 'main', image: 'app:1' }],
    },
  }));

/** `a (details), b (details)` gives the names. Details may hold brackets and commas of their own. */
function controlsIn(refusal) {
  const list = refusal.slice(refusal.indexOf('": ', refusal.indexOf('violates PodSecurity')) + 3);
  return list
    .replace(/ \((?:[^()]|\([^()]*\))*\)/g, '')
    .split(', ')
    .map((name) => name.replace('profiles', 'profile'));
}

for (const release of ['1.34', '1.33', '1.32', '1.30'] as const) {
  describe(`Pod Security beside kube-apiserver ${release}`, () => {
    let server;
    before(async () => (server = await startApiServer(release)));
    after(() => server?.stop());

    for (const [index, { level, version }] of POLICIES.entries()) {
      it(`names the same controls under ${level}:${version}`, async () => {
        const labels = {
          'pod-security.kubernetes.io/enforce': level,
          'pod-security.kubernetes.io/enforce-version': version,
        };
        const namespace = { apiVersion: 'v1', kind: 'Namespace', metadata: { name: `policy-${index}`, labels } };
        assert.equal((await server.call('POST', '/api/v1/namespaces', JSON.stringify(namespace))).status, 201);
        const verdicts = { admitted: 0, refused: 0 };
        for (const { annotations, spec } of fc.sample(
          fc.oneof({ arbitrary: linuxPod, weight: 15 }, { arbitrary: windowsPod, weight: 1 }),
          { seed: index, numRuns: PODS, unbiased: true },
        )) {
          const pod = JSON.stringify({
            apiVersion: 'v1',
            kind: 'Pod',
            metadata: { name: 'web', namespace: namespace.metadata.name, annotations },
            spec,
          });
          const { status, text } = await server.call(
            'POST',
            `/api/v1/namespaces/${namespace.metadata.name}/pods?dryRun=All`,
            pod,
          );
          // Some settings contradict each other, and such a pod never reaches admission.
          if (status === 422) continue;
          assert.ok(status === 201 || status === 403, text);
          verdicts[status === 201 ? 'admitted' : 'refused']++;
          const findings = workspaceOf(
            { 'namespace.json': JSON.stringify(namespace), 'pod.json': pod },
            { settings: { kubernetesVersion: release } },
          ).allFindings();
          const ours = findings.flatMap(
            ({ message }) => /violates PodSecurity "\w+" \((.*)\)\./.exec(message)?.[1].split(', ') ?? [],
          );
          const theirs = status === 201 ? [] : controlsIn(JSON.parse(text).message);
          // On the node's network every port becomes a hostPort, which we leave to the finding on hostNetwork.
          const comparable = (controls) =>
            [...new Set<string>(controls)].filter((control) => !(spec.hostNetwork && control === 'hostPort')).sort();
          assert.deepEqual(comparable(ours), comparable(theirs), `${pod}\n${text}`);
        }
        console.log(`      ${verdicts.admitted} admitted, ${verdicts.refused} refused`);
        assert.ok(verdicts.admitted > 10 && verdicts.refused > 10, JSON.stringify(verdicts));
      });
    }
  });
}
