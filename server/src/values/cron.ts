// The schedules and time zones of CronJobs, and of operators that use the same Go library.
import { onFirstUse } from '../libraries';
import { parseDuration } from './duration';
import { quote } from '../text/wording';

interface CronField {
  readonly name: string;
  readonly min: number;
  readonly max: number;
  readonly words?: string;
}

const FIELDS: readonly CronField[] = [
  { name: 'minute', min: 0, max: 59 },
  { name: 'hour', min: 0, max: 23 },
  { name: 'day of the month', min: 1, max: 31 },
  { name: 'month', min: 1, max: 12, words: 'jan feb mar apr may jun jul aug sep oct nov dec' },
  { name: 'day of the week', min: 0, max: 6, words: 'sun mon tue wed thu fri sat' },
];
const SECOND: CronField = { name: 'second', min: 0, max: 59 };
const DESCRIPTOR = /^@(yearly|annually|monthly|weekly|daily|midnight|hourly)$/;

/** `standard` also takes a time zone before its five fields, which a CronJob refuses. */
export type CronDialect = 'CronJob' | 'standard' | 'seconds-first';

/** What is wrong with a schedule, as a clause. */
export function cronFault(written: string, dialect: CronDialect = 'CronJob'): string | undefined {
  const schedule = dialect === 'standard' ? written.replace(/^(CRON_)?TZ=\S+ +/, '') : written;
  if (dialect === 'CronJob' && schedule.includes('TZ'))
    return 'it cannot use TZ or CRON_TZ; use the "timeZone" field instead';
  const [, interval] = /^@every (.*)$/s.exec(schedule) ?? [];
  if (interval !== undefined)
    return parseDuration(interval) === undefined ? 'its duration must be like 90m or 1h30m' : undefined;
  if (schedule.startsWith('@')) return DESCRIPTOR.test(schedule) ? undefined : 'it is an unrecognized descriptor';
  const parts = schedule.split(/\s+/).filter(Boolean);
  const fields = dialect === 'seconds-first' ? [SECOND, ...FIELDS] : FIELDS;
  if (dialect === 'seconds-first' && parts.length === FIELDS.length) {
    // The day of the week may be left out. Second 0 with an hour is a daily schedule, not a monthly one gone wrong.
    if (parts[0] === '0' && parts[2] !== '*' && parts[4] === '*' && !cronFault(`${schedule} *`, dialect))
      return undefined;
    return 'the first of six fields is the second, so with five the hour is read as the minute';
  }
  if (parts.length !== fields.length) return `expected exactly ${fields.length} fields, found ${parts.length}`;
  for (const [index, field] of fields.entries()) {
    const fault = parts[index]!.split(',')
      .filter(Boolean)
      .map((range) => rangeFault(range, field))
      .find(Boolean);
    if (fault) return fault;
  }
  return undefined;
}

function rangeFault(text: string, field: CronField): string | undefined {
  const [range = '', step, ...moreSteps] = text.split('/');
  if (moreSteps.length > 0 || (step !== undefined && !(wholeNumber(step) > 0)))
    return `the step in ${quote(text)} must be one positive number`;
  const ends = range.split('-');
  if (ends[0] === '*' || ends[0] === '?') return undefined;
  const [first = NaN, last = first] = ends.map((end) => valueOf(end, field));
  if (ends.length > 2 || Number.isNaN(first + last)) return `${quote(text)} is no ${field.name} and no range of them`;
  if (first < field.min || Math.max(first, last) > field.max)
    return `the ${field.name} must be between ${field.min} and ${field.max}`;
  return first > last ? `the range ${quote(range)} ends before it begins` : undefined;
}

function valueOf(text: string, { words, min }: CronField): number {
  const index = words?.split(' ').indexOf(text.toLowerCase()) ?? -1;
  return index < 0 ? wholeNumber(text) : min + index;
}

const wholeNumber = (text: string) => (/^\+?\d+$/.test(text) ? Number(text) : NaN);

/** Zones that need no look-up, or that the runtime's own database may lack. */
const SURE_ZONES =
  /^((Etc\/)?(UTC|GMT|UCT)|CET|EET|MET|WET|EST|MST|HST|PRC|ROC|ROK|Factory|America\/(Coyhaique|Ciudad_Juarez))$/;
/** The runtime also takes offsets, any letter case and Java's abbreviations, which Go does not. */
const RUNTIME_ONLY = /^(\w{3}$|SystemV\/|US\/Pacific-New$|Canada\/East-Saskatchewan$)|:/;
/** The runtime does not tell how a zone's other names are spelt, but none is spelt like this. */
const WRONG_CASE = /(^|\/)[^A-Z]|[A-Z]{5}|^(Us|ETC)\/|\b(Utc|Uct|Gmt)/;

/** Far quicker to load than a date format, but it lacks a zone's other names. */
const currentZones = onFirstUse(() => new Set(Intl.supportedValuesOf('timeZone')));

export function isTimeZone(name: string): boolean {
  if (SURE_ZONES.test(name) || currentZones().has(name)) return true;
  if (RUNTIME_ONLY.test(name) || WRONG_CASE.test(name)) return false;
  try {
    const { timeZone } = new Intl.DateTimeFormat('en', { timeZone: name }).resolvedOptions();
    return timeZone === name || timeZone.toLowerCase() !== name.toLowerCase();
  } catch {
    return false;
  }
}
