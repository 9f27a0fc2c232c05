// The rules of this family judge each use of a certificate file, and report where it is used.
import { fileUses, type FileUse } from '../../kubernetes/tls/file-uses';
import { textOf } from '../../project/files';
import { fileKind } from '../../project/documents';
import { nameOf, type Reporter } from '../certificate/places';
import { fileRule, type FileRule, type ReportFn, type RuleContext, type RuleInfo } from '../rule';

export interface UseContext extends Reporter, Pick<RuleContext, 'db' | 'settings'> {
  readonly use: FileUse;
}

const NAMES_A_FILE = /\.(crt|pem|cert|pub)\b|(certificate-authority|client-certificate)"?:/;
const READS_NODE_FILES = /hostPath|clusters|kubeadm\.k8s\.io|KubeletConfiguration/;

function mayUseFiles({ db, file }: RuleContext): boolean {
  const text = textOf(db, file) ?? '';
  return (READS_NODE_FILES.test(text) && NAMES_A_FILE.test(text)) || fileKind(db, file) === 'pem';
}

export function useRule({ check, ...info }: RuleInfo & { check(context: UseContext): void }): FileRule {
  return fileRule({
    ...info,
    fileKinds: ['pem', 'data'],
    when: mayUseFiles,
    check({ db, file, settings, report, notChecked }) {
      const { uses, missesFiles } = db.get(fileUses, file);
      if (missesFiles) notChecked('certificate files that are named here, but lie out of view or may not be read');
      for (const use of uses) {
        const { at, place, mayBeUnused } = use;
        const itself = at.source === place.node.source ? [] : [{ at: place.node.key, message: nameOf(place) }];
        const reportAtUse: ReportFn = (_, message, { severity, uncertain, related = [] } = {}) =>
          report(at, message, { severity, uncertain: uncertain || mayBeUnused, related: [...itself, ...related] });
        check({ db, settings, notChecked, use, report: reportAtUse });
      }
    },
  });
}
