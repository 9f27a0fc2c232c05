import { componentTable, plannedRelease } from '../../kubernetes/components/table';
import type { Section } from '../../kubernetes/components/table-format';
import { chosenRelease, installedRelease } from '../kubeadm/configuration';
import { documentRule, type DocumentContext, type DocumentRule, type RuleInfo } from '../rule';
import { faultsOf, isTooOld, type ComponentFault } from './faults';
import { configurationsIn } from './sources';

/** A rule that reports the faults of some sections of the table, wherever a document configures a component. */
export function componentRule({
  covers,
  ...info
}: RuleInfo & { readonly covers: (section: Section) => boolean }): DocumentRule {
  return documentRule({
    ...info,
    roles: ['manifest', 'kubeadm', 'k3s'],
    check(context) {
      for (const fault of context.once(faultsInDocument))
        if (covers(fault.section)) context.report(fault.at, fault.message, fault);
    },
  });
}

function faultsInDocument(context: DocumentContext): ComponentFault[] {
  const { db, document, role } = context;
  return (document.root ? configurationsIn(document.root) : []).flatMap(({ settings, release: own }) => {
    if (settings.length === 0) return [];
    const installed = own ?? (role === 'kubeadm' ? installedRelease(context) : undefined);
    const release = db.read(plannedRelease) ?? installed ?? chosenRelease(context);
    if (isTooOld(release))
      context.notChecked(`the flags and feature gates of components older than ${componentTable().releases[0]}`);
    return faultsOf(settings, release);
  });
}
