import { counted } from '../text/wording';
import type { Certificate } from './certificate';

export type Validity = 'expired' | 'not-yet-valid' | 'expiring' | 'valid';

const HOUR = 3_600_000;
const DAY = 24 * HOUR;
const DEFAULT_WARNING_DAYS = 30;
/** Issuers such as cert-manager renew with this much of the lifetime left. */
const LAST_PART_OF_LIFE = 1 / 3;

/** A short-lived certificate counts as expiring only in the last part of its life. Days that the user named hold for all that outlive them. */
export function validityOf(
  { notBefore, notAfter }: Pick<Certificate, 'notBefore' | 'notAfter'>,
  now: number,
  warningDays?: number,
): Validity {
  if (now < notBefore) return 'not-yet-valid';
  if (now > notAfter) return 'expired';
  const [lifetime, wanted] = [notAfter - notBefore, (warningDays ?? DEFAULT_WARNING_DAYS) * DAY];
  const margin =
    warningDays !== undefined && lifetime > wanted ? wanted : Math.min(wanted, lifetime * LAST_PART_OF_LIFE);
  return notAfter - now < margin ? 'expiring' : 'valid';
}

/** Negative once it has expired. */
export function daysLeft({ notAfter }: Certificate, now: number): number {
  return Math.floor((notAfter - now) / DAY);
}

export function livesAboutADay({ notBefore, notAfter }: Certificate): boolean {
  return notAfter - notBefore < 2 * DAY;
}

/** Such as `2031-05-17`, in UTC. */
export function dayOf(time: number): string {
  return new Date(time).toISOString().slice(0, 10);
}

/** Such as `in 12 days` or `3 hours ago`. */
export function fromNow(time: number, now: number): string {
  const distance = Math.abs(time - now);
  const [unit, size] =
    distance >= 730 * DAY ? ['year', 365.25 * DAY] : distance >= 2 * DAY ? ['day', DAY] : ['hour', HOUR];
  const span = distance < HOUR ? 'less than an hour' : counted(Math.round(distance / size), unit);
  return time < now ? `${span} ago` : `in ${span}`;
}
