import { show } from '../../text/wording';
import { changeTo, resourceRule } from '../rule';

const UNITS = 'spec.config.systemd.units[]';
const NAMES = [
  {
    path: `${UNITS}.name`,
    noun: 'unit',
    usual: '.service',
    ending: /\.(service|socket|device|(auto)?mount|swap|target|path|timer|snapshot|slice|scope)$/,
  },
  { path: `${UNITS}.dropins[].name`, noun: 'drop-in', usual: '.conf', ending: /\.conf$/ },
];

export const systemdUnit = resourceRule({
  id: 'embedded/systemd-unit',
  severity: 'warning',
  summary: "A systemd unit or drop-in in a MachineConfig's Ignition config has no ending that systemd knows.",
  why: 'The API server takes the MachineConfig, and then its pool cannot be rendered and becomes degraded.',
  prevents: ['invalid systemd unit extension', 'invalid systemd drop-in extension'],
  fixes: 'unsafe',
  kinds: ['MachineConfig'],
  acceptsFragments: true,
  example: {
    files: {
      'machine-config.yaml': `
        apiVersion: machineconfiguration.openshift.io/v1
        kind: MachineConfig
        metadata:
          name: 50-trim
        spec:
          config:
            ignition:
              version: 3.2.0
            systemd:
              units:
                - name: «fstrim»
                  enabled: true`,
    },
  },
  check({ resource, report }) {
    for (const { path, noun, usual, ending } of NAMES) {
      for (const node of resource.root.select(path)) {
        if (node.string === undefined || ending.test(node.string)) continue;
        const fault = `The ${noun} ${show(node)} needs an ending such as "${usual}"`;
        report(node, `${fault} ("invalid systemd ${noun} extension").`, { fix: changeTo(node, node.string + usual) });
      }
    }
  },
});
