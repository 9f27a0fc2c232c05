// Guesses that several rules offer.
import type { Host } from '../../ansible/inventory/groups';
import { renameVariable } from '../../ansible/variables/edits';
import { replaceSpan } from '../../text/edit/edits';
import type { Span } from '../../text/source';
import type { Node } from '../../text/tree';
import { quote } from '../../text/wording';
import { type Fix, type ReportFn, unsafeFix } from '../rule';

export const renameTo = (field: Node, name: string): Fix | undefined =>
  unsafeFix(`Rename it to ${name}`, renameVariable(field, name));

/** Puts the name of a group or a host in the place of another. */
export const useName = (at: Span, name: string | undefined): Fix | undefined =>
  name === undefined ? undefined : unsafeFix(`Use ${quote(name)}`, replaceSpan(at, name));

/** Reports each place where a group lists `host`, which was meant to be another. */
export function reportListings(host: Host, meant: Host, message: string, report: ReportFn): void {
  for (const [group, at] of host.listings) {
    // Not within a pattern, nor where the group has the other host already.
    const canRename = at.source.text.slice(at.start, at.end) === host.name && !meant.listings.has(group);
    report(at, message, {
      related: [{ at: meant.at, message: 'The host is declared here.' }],
      fix: canRename ? useName(at, meant.name) : undefined,
    });
  }
}
