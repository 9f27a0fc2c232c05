// How long a certificate lasts and when it is renewed, be that set in a Certificate or in annotations.
import { parseDuration } from '../../values/duration';
import type { Node } from '../../text/tree';
import { show } from '../../text/wording';
import type { ReportFn } from '../rule';
import { goDuration, reportForm } from '../shared/value-forms';

interface Lifetime {
  readonly duration: Node | undefined;
  readonly renewBefore: Node | undefined;
  readonly percentage: Node | undefined;
}

const HOUR = 3600;
const DEFAULT_HOURS = 2160;
const SHORTEST_MARGIN = 300;

export function checkLifetime({ duration, renewBefore, percentage }: Lifetime, report: ReportFn): void {
  for (const node of [duration, renewBefore]) if (node) reportForm(node, goDuration, report);
  const lifetime = duration ? parseDuration(duration.string ?? '') : DEFAULT_HOURS * HOUR;
  const margin = parseDuration(renewBefore?.string ?? '');
  if (duration && lifetime !== undefined && lifetime < HOUR)
    report(duration, `The certificate duration must be at least 1h, not ${show(duration)}.`);

  if (renewBefore && percentage) {
    report(percentage.key, 'renewBefore and renewBeforePercentage are mutually exclusive.', {
      related: [{ at: renewBefore, message: 'renewBefore' }],
    });
  } else if (renewBefore && margin !== undefined) {
    if (margin < SHORTEST_MARGIN) report(renewBefore, `renewBefore must be at least 5m, not ${show(renewBefore)}.`);
    if (lifetime !== undefined && margin >= lifetime) {
      const written = duration ? show(duration) : `${DEFAULT_HOURS}h by default`;
      const message = `The certificate duration (${written}) must be greater than renewBefore (${show(renewBefore)}).`;
      report(renewBefore, message, { related: duration && [{ at: duration, message: 'The duration' }] });
    }
  } else if (percentage?.number !== undefined) {
    const share = percentage.number;
    if (share <= 0 || share >= 100)
      report(percentage, `renewBeforePercentage must lie between 0 and 100, exclusive, but is ${share}.`);
  }
}
