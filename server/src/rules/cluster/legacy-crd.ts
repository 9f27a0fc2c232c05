import { quote } from '../../text/wording';
import { resourceRule } from '../rule';

const LEGACY_GROUP = 'certmanager.k8s.io';
const SUCCESSORS = ['cert-manager.io', 'acme.cert-manager.io'];

export const legacyCrd = resourceRule({
  id: 'cluster/legacy-crd',
  severity: 'warning',
  summary: 'A CRD of cert-manager 0.10 or older is still installed beside those of cert-manager.io.',
  why: `No controller reads the old group, so objects in it are accepted and then ignored, and a bare \`kubectl get certificates\` shows only one
of the two groups. Move any objects that are left to \`cert-manager.io\`, then delete the old CRD, which deletes its objects too.`,
  kinds: ['CustomResourceDefinition'],
  example: { files: {} },
  check({ resource, scope, report }) {
    const group = resource.root.at('spec', 'group');
    if (!scope.isLive || group?.string !== LEGACY_GROUP) return;
    const plural = resource.root.at('spec', 'names', 'plural')?.string;
    const named = (name: string) => scope.find({ kind: 'CustomResourceDefinition', name }).resources;
    const [namesake] = SUCCESSORS.flatMap((successor) => named(`${plural}.${successor}`));
    const current = namesake ?? named('certificates.cert-manager.io')[0];
    if (!current) return;
    const confusion = namesake ? `, and a bare "kubectl get ${plural}" reads only one of the two groups` : '';
    const origin = `This CRD is left from cert-manager 0.10 or older, and the cluster also has ${quote(current.name!)}.`;
    report(group, `${origin} Objects in ${LEGACY_GROUP} are ignored${confusion}.`, {
      related: [{ at: current.location, message: 'The current CRD' }],
    });
  },
});
