import { outputOf } from '../../deploy/kustomize/build';
import type { Build } from '../../deploy/kustomize/builder';
import { effectiveNamespace, nameNodeOf, withIdentity, type BuiltObject } from '../../deploy/kustomize/object';
import { computed } from '../../deploy/kustomize/scalars';
import { changeAt, textAt } from '../../deploy/trees';
import { kustomizeBuildOf } from '../../deploy/units/builds';
import { buildIn, deploymentsAt, nameOfDeployment } from '../../deploy/units/deployments';
import { referencesJudgedBy } from '../../kubernetes/references/references';
import { Resource } from '../../kubernetes/resource';
import type { Node } from '../../text/tree';
import { quote, show } from '../../text/wording';
import { fileRule } from '../rule';

/** Stands for the hash; no written name can end in it. */
const HASH = '-#';

interface Use {
  readonly kind: string;
  readonly node: Node;
}

interface UnhashedUse extends Use {
  readonly referrer: BuiltObject;
  readonly generated: BuiltObject;
}

export const hashedName = fileRule({
  id: 'kustomize/hashed-name',
  severity: 'warning',
  summary: 'A generated ConfigMap or Secret gets a hash in its name, and a reference to it does not.',
  why: `Kustomize updates a reference only in the kinds that it knows, and only if both objects have the same namespace during the build.
Give the generator the \`namespace\`, declare the field as a \`nameReference\` under \`configurations\`, or set \`disableNameSuffixHash\`.`,
  prevents: [
    'CreateContainerConfigError',
    'MountVolume.SetUp failed',
    'could not resolve ConfigMap chart values reference',
  ],
  example: {
    files: {
      'kustomization.yaml': `
        resources:
          - pod.yaml
        configMapGenerator:
          - name: settings
            literals: [MODE=fast]`,
      'pod.yaml': `
        apiVersion: v1
        kind: Pod
        metadata:
          name: web
          namespace: shop
        spec:
          containers:
            - name: web
              image: nginx:1.29
              envFrom:
                - configMapRef:
                    name: «settings»`,
    },
  },
  fileKinds: ['data'],
  check({ db, file, report }) {
    for (const id of deploymentsAt(db, file)) {
      const build = db.get(kustomizeBuildOf, buildIn(id));
      if (!build || build.isIncomplete) continue;
      for (const use of unhashedUsesIn(build)) {
        const { kind, node, generated } = use;
        report(node, `Kustomize does not add the hash of ${kind} ${show(node)} to this reference: ${reasonFor(use)}`, {
          related: [{ at: nameNodeOf(generated), message: 'The generator' }],
          scope: db.get(nameOfDeployment, id),
        });
      }
    }
  },
});

function unhashedUsesIn(build: Build): UnhashedUse[] {
  const hashed = build.objects.filter(({ isHashed }) => isHashed);
  if (hashed.length === 0) return [];
  const output = outputOf({ ...build, objects: build.objects.map(withHash) });
  return output.flatMap((referrer) =>
    usesIn(referrer).flatMap(({ kind, node }) => {
      const { namespace } = referrer.id;
      const isNamed = ({ id }: BuiltObject) =>
        id.kind === kind && id.name === node.text && (!id.namespace || !namespace || id.namespace === namespace);
      const generated = hashed.find(isNamed);
      return generated && !output.some(isNamed) ? { kind, node, referrer, generated } : [];
    }),
  );
}

function withHash(object: BuiltObject): BuiltObject {
  if (!object.isHashed) return object;
  const root = changeAt(object.root, ['metadata', 'name'], (name) => name && computed(name.text + HASH, name));
  return withIdentity(object, root);
}

function usesIn({ root, id }: BuiltObject): Use[] {
  if (id.kind !== 'HelmRelease') return referencesJudgedBy(new Resource(root)).filter(({ optional }) => !optional);
  const required = root.select('spec.valuesFrom[]').filter((source) => source.get('optional')?.boolean !== true);
  return required.flatMap((source) => source.select('name').map((node) => ({ kind: textAt(source, 'kind'), node })));
}

function reasonFor({ referrer: { id }, generated }: UnhashedUse): string {
  if (effectiveNamespace(id) === effectiveNamespace(generated.id))
    return `it does not know this field of a ${id.kind}. Declare it under "configurations".`;
  return id.namespace
    ? `the generator lacks "namespace: ${id.namespace}".`
    : `this ${id.kind} lacks the generator's namespace ${quote(generated.id.namespace)}.`;
}
