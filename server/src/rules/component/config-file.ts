// What the rules on kube-apiserver's own configuration files share.
import type { Schema } from '../../schema/schema';
import { sitesOf } from '../../schema/walk';
import { replaceValue } from '../../text/edit/edits';
import type { Node } from '../../text/tree';
import { show } from '../../text/wording';
import { documentRule, unsafeFix, type DocumentContext, type DocumentRule, type RuleInfo } from '../rule';
import { unknownFieldsIn } from '../schema/unknown-field';
import { reportWrongTypes } from '../schema/wrong-type';
import { excusingBlanks } from '../shared/blanks';

interface ConfigFile extends RuleInfo {
  /** The values of `kind`, right or wrong, that mark a file as this one. */
  readonly kinds: RegExp;
  readonly kind: string;
  readonly apiVersion: string;
  readonly schema: () => Schema;
  check(root: Node, context: DocumentContext): void;
}

export function configFileRule(rule: ConfigFile): DocumentRule {
  return documentRule({
    ...rule,
    roles: ['apiserver-config'],
    check(given) {
      const root = given.document.root!;
      if (!rule.kinds.test(root.get('kind')?.text ?? '')) return;
      const context = excusingBlanks(given);
      const sites = sitesOf(root, rule.schema());
      reportHeader(root, rule, context);
      reportWrongTypes(sites, context.report);
      // Releases differ in whether they refuse an unknown field or ignore it.
      for (const { field, fault, advice = '', fix } of unknownFieldsIn(sites, rule.kind))
        context.report(field.key, fault + advice, { fix, uncertain: true });
      rule.check(root, context);
    },
  });
}

function reportHeader(root: Node, { apiVersion, kind }: ConfigFile, { report }: DocumentContext): void {
  // The first name of EncryptionConfiguration is still read.
  if (root.get('apiVersion')?.text === 'v1' && root.get('kind')?.text === 'EncryptionConfig') return;
  for (const [name, wanted] of Object.entries({ apiVersion, kind })) {
    const node = root.get(name);
    if (node?.string === undefined || node.string === wanted) continue;
    report(node, `kube-apiserver reads only ${kind} of ${apiVersion}, not ${show(node)} (is registered for version).`, {
      fix: unsafeFix(`Change to ${wanted}`, replaceValue(node, wanted)),
    });
  }
}
