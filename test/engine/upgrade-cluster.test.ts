import assert from 'node:assert/strict';
import { gapInCluster, obstaclesInCluster } from '../../server/src/engine/upgrade/cluster';
import { checkCluster, Kubeconfig } from '../../server/src/host/cluster';
import { objectsIn, startMockCluster } from '../support/mock-cluster';
import { object, together } from '../support/objects';
import { workspaceOf } from '../support/workspace';

/** The database of a cluster that was asked what stands in the way of 1.37. */
async function clusterWith(documents, intercept?) {
  const mock = await startMockCluster({ objects: objectsIn(together(...documents)), intercept });
  const kubeconfig = Kubeconfig.load(mock.kubeconfig());
  const workspace = workspaceOf({});
  const checkAll = () => void obstaclesInCluster(workspace.db, '1.37');
  await checkCluster(workspace, { kubeconfig, context: kubeconfig.context(), namespaces: [], checkAll });
  return workspace.db;
}

const container = (program, flag) =>
  `{containers: [{name: a, image: "registry.k8s.io/${program}:v1.34.3", command: [${program}, ${flag}]}]}`;
const apiServer = (name, flag, tier = 'control-plane') =>
  object('v1', 'Pod', name, `spec: ${container('kube-apiserver', flag)}`, `labels: {tier: ${tier}}`);
const config = (name, apiVersion, kind, rest) =>
  object('v1', 'ConfigMap', `kube-system/${name}`, `data: {a: "{apiVersion: ${apiVersion}, kind: ${kind}, ${rest}}"}`);
const GATE = 'featureGates: {SizeMemoryBackedVolumes: true}';

describe('what stands in the way of upgrading a cluster', () => {
  it("lies in the settings of the control plane, kube-proxy and the kubelets, and in no other pod's", async () => {
    const db = await clusterWith([
      apiServer('kube-system/api', '--enable-admission-plugins=PodSecurityPolicy'),
      apiServer('kube-system/guest', '--no-such-flag', 'guest'),
      apiServer('shop/nested', '--no-such-flag'),
      object(
        'apps/v1',
        'DaemonSet',
        'kube-system/kube-proxy',
        `spec: {template: {spec: ${container('kube-proxy', '--feature-gates=SizeMemoryBackedVolumes=true')}}}`,
      ),
      config('kubelet-config', 'kubelet.config.k8s.io/v1beta1', 'KubeletConfiguration', GATE),
      config('kube-proxy', 'kubeproxy.config.k8s.io/v1alpha1', 'KubeProxyConfiguration', GATE),
      config(
        'kubeadm-config',
        'kubeadm.k8s.io/v1beta4',
        'ClusterConfiguration',
        'apiServer: {extraArgs: [{name: cloud-provider, value: a}, {name: no-such-flag, value: a}]}',
      ),
      config('other', 'kubelet.config.k8s.io/v1beta1', 'KubeletConfiguration', GATE),
    ]);
    assert.deepEqual(
      obstaclesInCluster(db, '1.36').map(({ rule, place }) => `${rule} ${place}`),
      [
        'component/admission-plugin Pod kube-system/api',
        'component/feature-gate DaemonSet kube-system/kube-proxy',
        'component/unknown-flag ConfigMap kube-system/kubeadm-config',
        'component/feature-gate ConfigMap kube-system/kubelet-config',
        'component/feature-gate ConfigMap kube-system/kube-proxy',
      ],
    );
    assert.equal(gapInCluster(db, '1.34'), undefined);
    assert.match(gapInCluster(db, '1.10'), /releases before/);
  });

  it('cannot be told in full where the control plane is hidden', async () => {
    const db = await clusterWith([
      config('kubelet-config', 'kubelet.config.k8s.io/v1beta1', 'KubeletConfiguration', GATE),
      object(
        'v1',
        'Pod',
        'kube-system/agent',
        'spec: {containers: [{name: a, image: agent}]}',
        'labels: {tier: control-plane}',
      ),
      object(
        'apps/v1',
        'DaemonSet',
        'kube-system/kube-proxy',
        `spec: {template: {spec: ${container('kube-proxy', '--v=2')}}}`,
      ),
    ]);
    assert.match(gapInCluster(db, '1.34'), /no static pods/);
  });

  it('includes an object that is served only through an API version that goes', async () => {
    const beta = 'flowcontrol.apiserver.k8s.io/v1beta3';
    const answers = {
      '/apis': { groups: [{ versions: [{ groupVersion: beta }] }] },
      [`/apis/${beta}`]: { resources: [{ name: 'flowschemas', kind: 'FlowSchema', namespaced: false }] },
      [`/apis/${beta}/flowschemas`]: { metadata: {}, items: [{ metadata: { name: 'slow' } }] },
    };
    const db = await clusterWith(
      [object('v1', 'Namespace', 'shop')],
      ({ path }) => answers[path] && { body: answers[path] },
    );
    assert.deepEqual(
      ['1.31', '1.32'].map((release) =>
        obstaclesInCluster(db, release).map(({ place, message }) => `${place}: ${message}`),
      ),
      [[], [`FlowSchema slow: This is served only as ${beta}, which is removed. Use flowcontrol.apiserver.k8s.io/v1.`]],
    );
  });

  it('includes an object that a client still writes through an API version that goes', async () => {
    const [stable, beta] = ['networking.k8s.io/v1', 'networking.k8s.io/v1beta1'];
    const writtenBy = (manager, apiVersion) =>
      object(stable, 'ServiceCIDR', manager, '', `managedFields: [{manager: ${manager}, apiVersion: ${apiVersion}}]`);
    const answers = {
      '/apis': { groups: [{ versions: [{ groupVersion: stable }, { groupVersion: beta }] }] },
      [`/apis/${beta}`]: { resources: [{ name: 'servicecidrs', kind: 'ServiceCIDR', namespaced: false }] },
    };
    const db = await clusterWith(
      [
        writtenBy('old-client', beta),
        writtenBy('new-client', stable),
        writtenBy('kube-apiserver', beta),
        writtenBy('virtual-kubelet', beta),
        writtenBy('kubelet-helper', beta),
        writtenBy('kube-scheduler-extender', beta),
        writtenBy('alpha-client', 'networking.k8s.io/v1alpha1'),
      ],
      ({ path }) => answers[path] && { body: answers[path] },
    );
    const obstaclesTo = (release) =>
      obstaclesInCluster(db, release)
        .map(({ place, message }) => `${place}: ${message}`)
        .sort();
    assert.deepEqual(['1.36', '1.37'].map(obstaclesTo), [
      [],
      ['kube-scheduler-extender', 'kubelet-helper', 'old-client', 'virtual-kubelet'].map(
        (name) => `ServiceCIDR ${name}: "${name}" wrote this through ${beta}, which is removed. Use ${stable}.`,
      ),
    ]);
  });
});
