import assert from 'node:assert/strict';
import { folderWith, kubeproof } from '../support/cli';
import { objectsIn, runKubeproof, startMockCluster } from '../support/mock-cluster';

const KUBEADM = `apiVersion: kubeadm.k8s.io/v1beta3
kind: ClusterConfiguration
kubernetesVersion: v1.31.4
apiServer:
  extraArgs: {cloud-provider: external, feature-gates: SidecarContainers=false}
`;
const LEVEL = `apiVersion: flowcontrol.apiserver.k8s.io/v1beta3
kind: PriorityLevelConfiguration
metadata: {name: exempt}
spec: {type: Exempt}
`;
const rulesBy = ({ steps }) =>
  Object.fromEntries(
    steps.flatMap(({ kubernetes, findings }) =>
      findings.length > 0 ? [[kubernetes, findings.map(({ rule }) => rule)]] : [],
    ),
  );

describe('kubeproof upgrade', () => {
  const run = (files, ...args) => kubeproof(folderWith(files), ['upgrade', ...args]);

  it('lists each thing once, at the step that breaks it', () => {
    const { status, stdout } = run(
      { 'kubeadm.yaml': KUBEADM, 'level.yaml': LEVEL },
      '--to',
      '1.37',
      '--format',
      'json',
    );
    assert.equal(status, 1);
    assert.deepEqual(rulesBy(JSON.parse(stdout)), {
      1.32: ['version/removed-api'],
      1.33: ['component/unknown-flag', 'component/feature-gate'],
      1.37: ['kubeadm/api-version'],
    });
  });

  it('passes if nothing breaks on the way', () => {
    const { status, stdout } = run({ 'kubeadm.yaml': KUBEADM }, '--to', '1.32');
    assert.equal(status, 0);
    assert.match(stdout, /Now on Kubernetes 1\.31\n\nUpgrade to Kubernetes 1\.32\n {2}Nothing found/);
  });

  it('names the Kubespray releases to pass through, and the variables that they drop', () => {
    const variables = 'kube_version: v1.29.5\nkrew_enabled: true\nkube_feature_gates: [SidecarContainers=false]\n';
    const args = ['--to', '1.33', '--kubespray-version', '2.25.0', '--format', 'json'];
    const plan = JSON.parse(run({ 'group_vars/k8s_cluster.yml': variables }, ...args).stdout);
    assert.deepEqual(
      plan.steps.map(({ kubespray }) => kubespray.join()),
      ['2.25.0', '2.26.1', '2.27.1', '2.28.1', '2.29.1'],
    );
    assert.deepEqual(rulesBy(plan), { 1.32: ['kubespray/removed-variable'], 1.33: ['kubespray/component-setting'] });
  });

  it('refuses a way that it cannot plan', () => {
    for (const [args, message] of [
      [[], /--from/],
      [['--from', '1.34', '--to', '1.33'], /newer than/],
      [['--from', '1.34', '--to', '2.0'], /no way/],
      [['--to', 'latest'], /--to takes a release/],
    ] as const) {
      const { status, stderr } = run({ 'level.yaml': LEVEL }, ...args);
      assert.equal(status, 2);
      assert.match(stderr, message);
    }
  });

  it("reads a cluster's static pods and kubeadm's ConfigMaps", async () => {
    const objects = objectsIn(`
      apiVersion: v1
      kind: Pod
      metadata: {name: kube-apiserver-a, namespace: kube-system, labels: {tier: control-plane}}
      spec:
        containers:
          - {name: a, image: "registry.k8s.io/kube-apiserver:v1.34.3", command: [kube-apiserver, --feature-gates=ImageVolume=false]}
      ---
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: kubelet-config, namespace: kube-system}
      data:
        kubelet: |
          apiVersion: kubelet.config.k8s.io/v1beta1
          kind: KubeletConfiguration
          featureGates: {SizeMemoryBackedVolumes: true}`);
    const flags = ['--cluster', '--kubeconfig', (await startMockCluster({ objects })).kubeconfig(), '--to', '1.36'];
    const { stdout } = await runKubeproof(folderWith(), ['upgrade', ...flags]);
    assert.match(stdout, /Kubernetes 1\.35\n {2}ConfigMap kube-system\/kubelet-config: .*SizeMemoryBackedVolumes/);
    assert.match(stdout, /Kubernetes 1\.36\n {2}Pod kube-system\/kube-apiserver-a: .*ImageVolume is locked/);
  });
});
