import { podTemplateOf } from '../../kubernetes/workloads/pods';
import { quote } from '../../text/wording';
import { FILE_FLAG, holds, LOG_FLAG } from '../kubeadm/unmounted-file';
import { resourceRule } from '../rule';
import { podExample } from '../shared/examples';
import { configurationOfContainer } from './sources';

/** What the image, the runtime and the service account bring. */
const ALWAYS_THERE = ['/dev', '/tmp', '/etc/ssl/certs/ca-certificates.crt', '/var/run/secrets', '/run/secrets'];

export const unmountedFile = resourceRule({
  id: 'component/unmounted-file',
  severity: 'warning',
  summary: "A flag in a component's pod names a file that no volume mounts, or a log in a read-only volume.",
  why: 'A static pod sees only its volumes, and nothing else of the node. The component exits, and with kube-apiserver the cluster is down.',
  prevents: ['no such file or directory', 'read-only file system'],
  kinds: ['Pod', 'Deployment', 'DaemonSet', 'StatefulSet'],
  example: podExample(`
    spec:
      containers:
        - name: kube-apiserver
          image: registry.k8s.io/kube-apiserver:v1.34.3
          command:
            - kube-apiserver
            - «--audit-policy-file=/etc/kubernetes/audit.yaml»`),
  check({ resource, report }) {
    for (const container of podTemplateOf(resource)?.at('spec', 'containers')?.items ?? []) {
      const [configuration] = configurationOfContainer(container);
      if (!configuration || container.get('volumeMounts')?.holdsUnknown) continue;
      const mounts = container.select('volumeMounts[].mountPath').sort((a, b) => b.text.length - a.text.length);
      for (const { component, section, name, value: path, valueNode } of configuration.settings) {
        if (section !== component || !FILE_FLAG.test(name) || !valueNode || !path?.startsWith('/')) continue;
        if (path.includes('$(') || ALWAYS_THERE.some((folder) => holds(folder, path))) continue;
        const mount = mounts.find(({ text }) => holds(text, path));
        const readOnly = mount?.parent?.get('readOnly');
        const isLog = LOG_FLAG.test(name);
        const outcome = isLog
          ? 'the log stays inside the container and is lost with it'
          : `${component} will stop with "no such file or directory"`;
        if (!mount) report(valueNode, `No volume mounts ${quote(path)}, so ${outcome}.`);
        else if (isLog && readOnly?.boolean)
          report(readOnly, `${component} writes its log ${quote(path)} into this volume ("read-only file system").`, {
            related: [{ at: valueNode, message: 'The log' }],
          });
      }
    }
  },
});
