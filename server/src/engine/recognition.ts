import { inventorySource } from '../ansible/inventory/sources';
import { ansibleKindOf, roleOf as roleFolderOf } from '../ansible/readers/project';
import { kubernetesDocuments, roleOf } from '../kubernetes/classify';
import type { Database } from '../project/database';
import { chartOfTemplate, fileKind } from '../project/documents';
import { isIgnored } from '../project/settings';

/** Whether a file is of a kind that Kubeproof checks, rather than another tool's. */
export function isRecognised(db: Database, path: string): boolean {
  if (isIgnored(db, path)) return false;
  const kind = fileKind(db, path);
  return (
    kind === 'vars' ||
    kind === 'ignition' ||
    kind === 'pem' ||
    chartOfTemplate(db, path) !== undefined ||
    kubernetesDocuments(db, path).some((document) => roleOf(document) !== 'other') ||
    db.get(inventorySource, path) !== undefined ||
    ansibleKindOf(db, path) === 'playbook' ||
    (ansibleKindOf(db, path) !== undefined && roleFolderOf(db, path) !== undefined)
  );
}
