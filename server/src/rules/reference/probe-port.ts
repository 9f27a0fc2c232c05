import { portName } from '../../kubernetes/api/names';
import { PORT_USES } from '../../kubernetes/references/inner-links';
import { selectAll } from '../../kubernetes/references/rows';
import { containersOf, podTemplateOf, WORKLOAD_KINDS } from '../../kubernetes/workloads/pods';
import { hidesPortNames } from '../../kubernetes/workloads/ports';
import { quote, show } from '../../text/wording';
import { closest } from '../../util/similar';
import { changeTo, resourceRule } from '../rule';

export const probePort = resourceRule({
  id: 'reference/probe-port',
  severity: 'warning',
  summary: 'A probe or lifecycle hook names a port that its container does not declare.',
  why: `The API server accepts it, but the kubelet looks the name up among that container's own \`ports\` and cannot run the probe.
A pod whose readiness probe cannot run never gets ready. A port's number is not judged, as it need not be declared.`,
  prevents: ['probe errored', 'strconv.Atoi: parsing'],
  fixes: 'unsafe',
  kinds: [...WORKLOAD_KINDS, 'Rollout', 'DeploymentConfig'],
  example: {
    files: {
      'pod.yaml': `
        apiVersion: v1
        kind: Pod
        metadata:
          name: blobs
        spec:
          containers:
            - name: blobs
              image: blobs:1.4
              ports: [{name: api, containerPort: 9000}]
              readinessProbe:
                tcpSocket:
                  port: «http»`,
    },
  },
  check({ resource, report }) {
    for (const container of containersOf(podTemplateOf(resource))) {
      for (const port of selectAll(container, PORT_USES)) {
        if (!port.string) continue;
        const names = container.select('ports[].name').map(({ text }) => text);
        // What cannot be a port's name is refused by the API server, which another rule says.
        if (names.includes(port.text) || portName.fault(port.text) !== undefined) continue;
        if (hidesPortNames(container) || !container.get('image')) continue;
        const ports = container.get('ports');
        const [only, other] = ports?.items ?? [];
        const meant =
          closest(port.text, names) ?? (other ? undefined : (names[0] ?? only?.get('containerPort')?.number));
        const advice = meant ? ` Did you mean ${typeof meant === 'string' ? quote(meant) : meant}?` : '';
        const fault = `The container declares no port named ${show(port)}, so the kubelet cannot call it (probe errored).`;
        report(port, fault + advice, {
          related: ports && [{ at: ports, message: "The container's ports" }],
          fix: changeTo(port, meant),
        });
      }
    }
  },
});
