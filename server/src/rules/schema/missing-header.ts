import { fileUsageOf } from '../../deploy/file-usage';
import { writtenResources } from '../../kubernetes/resource';
import { documentRule } from '../rule';

export const missingHeader = documentRule({
  id: 'schema/missing-header',
  severity: 'error',
  summary: 'A document among manifests is no Kubernetes object.',
  why:
    'kubectl refuses a document without `apiVersion` and `kind`. The usual causes are a stray `---` that cuts an object ' +
    'in two, and lines that a renderer printed before its output. A file of its own gets a warning, if it has the shape ' +
    'of an object and lies beside manifests.',
  prevents: ['apiVersion not set, kind not set', 'invalid object to validate'],
  roles: ['headerless'],
  example: {
    files: {
      'settings.yaml': `
        apiVersion: v1
        kind: ConfigMap
        metadata:
          name: settings
        ---
        «data»:
          mode: live`,
    },
  },
  check({ db, file, document: { root, source }, report }) {
    if (!root) return;
    const isListed = fileUsageOf(db, file) === 'built';
    // Kustomize stops earlier, which its own rule says.
    if (isListed && !(root.get('kind') && root.at('metadata', 'name'))) return;
    if (root.kind !== 'map')
      return report(root, 'This document is no mapping, so it is no object (invalid object to validate).');

    const missing = ['apiVersion', 'kind'].filter((name) => !root.get(name));
    const objects = db.get(writtenResources, file);
    const above = objects.findLast((object) => object.root.source.offset < source.offset);
    const isCutOff = above && missing.length === 2 && !root.fields.some(({ name }) => above.root.field(name));
    const names = missing.map((name) => `"${name}"`).join(' or ');
    const fact = `This document has no ${names} (${missing.map((name) => `${name} not set`).join(', ')}).`;
    const question = isCutOff ? ` Does the "---" above cut it off its ${above.kind ?? 'object'}?` : '';
    report(root.get('kind') ?? root, fact + question, {
      related: isCutOff ? [{ at: above.location, message: 'The object above' }] : [],
      uncertain: !isListed && objects.length === 0,
    });
  },
});
