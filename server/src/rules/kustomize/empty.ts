import { isEmptyKustomization, isKustomizationFile } from '../../deploy/kustomize/kustomization';
import { isListed } from '../../deploy/kustomize/usage';
import { usesFlux } from '../../deploy/units/roots';
import { yamlDocuments } from '../../project/documents';
import { fileRule } from '../rule';

export const empty = fileRule({
  id: 'kustomize/empty',
  severity: 'warning',
  summary: 'A kustomization has nothing but its header.',
  why: '`kustomize build` and Argo CD refuse it, unless a script fills it in first. `resources: []` is enough. Where another kustomization lists it, `kustomize/invalid-entry` reports that entry.',
  prevents: ['kustomization.yaml is empty'],
  example: {
    files: {
      'kustomization.yaml': `
        «kind»: Kustomization
        resources:
        #  - web.yaml`,
    },
  },
  fileKinds: ['data'],
  check({ db, file, report }) {
    // Flux adds a field of its own to the kustomization that it deploys.
    if (!isKustomizationFile(file) || !isEmptyKustomization(db, file) || isListed(db, file) || usesFlux(db)) return;
    const documents = db.get(yamlDocuments, file);
    const at = documents.find(({ root }) => root)?.root ?? documents[0]?.source.span(0, 0);
    if (at) report(at, 'This kustomization needs at least "resources: []" (kustomization.yaml is empty).');
  },
});
