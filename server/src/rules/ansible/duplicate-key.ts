import { removeVariable } from '../../ansible/variables/edits';
import { sameData } from '../../project/query';
import { quote } from '../../text/wording';
import { safeFix, unsafeFix } from '../rule';
import { reportRepeatedKeys } from '../yaml/duplicate-key';
import { ansibleFileRule } from './inventory-rule';

export const duplicateKey = ansibleFileRule({
  id: 'ansible/duplicate-key',
  severity: 'warning',
  summary: 'A mapping, a `:vars` section or a host line sets the same name twice.',
  why: 'The last value wins. Whoever edits the first one sees no effect.',
  prevents: ['found a duplicate dict key', 'Using last defined value only'],
  fixes: 'safe',
  example: {
    files: {
      'group_vars/all.yml': `
        ntp_enabled: true
        «ntp_enabled»: false`,
    },
  },
  check({ format, documents, report }) {
    if (format !== 'ini') {
      const reportForAnsible: typeof report = (at, message, details) =>
        report(at, message.replace(/\.$/, ' (found a duplicate dict key).'), details);
      for (const document of documents)
        if (document.problems.length === 0) reportRepeatedKeys(document, reportForAnsible);
      return;
    }
    for (const { earlier, later } of documents.flatMap(({ repeatedKeys }) => repeatedKeys)) {
      const fixOf = sameData(earlier, later) ? safeFix : unsafeFix;
      report(later.key, `${quote(later.name)} is set twice here, and the duplicate replaces its first value.`, {
        related: [{ at: earlier.key, message: 'The first value.' }],
        fix: fixOf(`Remove the first ${quote(later.name)}`, removeVariable(earlier)),
      });
    }
  },
});
