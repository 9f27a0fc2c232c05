// Installer files are often kept with blanks.
import { BLANK } from '../../text/placeholders';
import { Node } from '../../text/tree';
import type { DocumentContext, ReportFn } from '../rule';

const CUT_OUT = /\.\.|…|xxxx|\b(replace|change) ?(me|with)?\b|\b(redacted|todo|your)\b/i;

/** The same context, but a finding on a blank is only a note. */
export function excusingBlanks(context: DocumentContext): DocumentContext {
  const report: ReportFn = (at, message, details) => {
    if (at instanceof Node && BLANK.test(at.text))
      context.report(at, `${message} It looks like a blank that is filled in later.`, { severity: 'info' });
    else context.report(at, message, details);
  };
  const { db, file, settings, document, role, notChecked } = context;
  return { db, file, settings, document, role, notChecked, report, once: (pass) => context.once(pass) };
}

/** Whether a malformed credential or certificate looks as if it was taken out before the file was committed. */
export function isLeftOut(text: string): boolean {
  return BLANK.test(text) || CUT_OUT.test(text);
}
