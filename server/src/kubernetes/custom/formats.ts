// The values of `format` that the API server checks in custom resources. Where its test is intricate, ours is laxer.
import { parseAddress, parseCidr } from '../../values/addresses';
import { parseDuration } from '../../values/duration';
import { parseRequestUri } from '../../values/request-uri';

export interface StringFormat {
  readonly example: string;
  test(text: string): boolean;
}

const SLOPPY = { leadingZeros: true };

function format(example: string, test: RegExp | ((text: string) => boolean)): StringFormat {
  return { example, test: test instanceof RegExp ? (text) => test.test(text) : test };
}

function isDate(text: string): boolean {
  const time = /^\d{4}-\d\d-\d\d$/.test(text) ? Date.parse(text) : NaN;
  return !Number.isNaN(time) && new Date(time).toISOString().startsWith(text);
}

function isDateTime(text: string): boolean {
  const [date = '', time = ''] = text.toLowerCase().split('t');
  return isDate(date) && /^([01]\d|2[0-3]):[0-5]\d:[0-5]\d(.\d+)?(z|[-+]\d\d:\d\d)$/.test(time);
}

function uuid(version: string, variant: string): StringFormat {
  const pattern = `^[\\da-f]{8}-?[\\da-f]{4}-?${version}[\\da-f]{3}-?${variant}[\\da-f]{3}-?[\\da-f]{12}$`;
  return format(`123e4567-e89b-${version.length === 1 ? version : 4}2d3-a456-426614174000`, (text) =>
    new RegExp(pattern, 'i').test(text),
  );
}

const WORDY_DURATION = /\d\s*((ns|us|µs|ms|[smhdw]|hr|wk)(?![a-zµ])|nano|micro|milli|sec|min|hour|day|week)/i;
const HOST_LABEL = /^[\d\p{S}\p{L}][\d\p{S}\p{L}-]{0,62}$/u;
const HEX = '[\\da-f]';
const ISBN_10 = /^\d{9}[\dX]$/;
const ISBN_13 = /^\d{13}$/;
const digitsOf = (text: string) => text.replace(/[\s-]/g, '');

/** By name without dashes, which the server ignores. */
export const STRING_FORMATS: ReadonlyMap<string, StringFormat> = new Map(
  Object.entries({
    bsonobjectid: format('507f1f77bcf86cd799439011', /^[\da-f]{24}$/i),
    byte: format('aGVsbG8=', (text) => text.length % 4 === 0 && /^[A-Za-z\d+/]+={0,2}$/.test(text)),
    cidr: format('10.0.0.0/8', (text) => parseCidr(text, SLOPPY) !== undefined),
    creditcard: format('4111111111111111', (text) => /^\d{13,16}$/.test(text.replace(/\D/g, ''))),
    date: format('2025-01-31', isDate),
    datetime: format('2025-01-31T10:00:00Z', isDateTime),
    duration: format('1h30m', (text) => parseDuration(text) !== undefined || WORDY_DURATION.test(text)),
    email: format('ops@example.com', /[^\s@]@[^\s@]|:.*;/),
    hexcolor: format('#0a84ff', /^#?([\da-f]{3}|[\da-f]{6})$/i),
    hostname: format(
      'example.com',
      (text) => text.length <= 255 && text.split('.').every((label) => HOST_LABEL.test(label)),
    ),
    ipv4: format('192.0.2.1', (text) => text.includes('.') && parseAddress(text, SLOPPY) !== undefined),
    ipv6: format('2001:db8::1', (text) => text.includes(':') && parseAddress(text, SLOPPY) !== undefined),
    isbn: format('9780306406157', (text) => ISBN_10.test(digitsOf(text)) || ISBN_13.test(digitsOf(text))),
    isbn10: format('0306406152', (text) => ISBN_10.test(digitsOf(text))),
    isbn13: format('9780306406157', (text) => ISBN_13.test(digitsOf(text))),
    mac: format('00:00:5e:00:53:01', /^[\da-f]{2}([:-][\da-f]{2}){5,19}$|^[\da-f]{4}(\.[\da-f]{4}){2,9}$/i),
    rgbcolor: format('rgb(10,132,255)', /^rgb\(\s*\d{1,3}\s*,\s*\d{1,3}\s*,\s*\d{1,3}\s*\)$/),
    ssn: format('123-45-6789', /^\d{3}[- ]?\d\d[- ]?\d{4}$/),
    uri: format('https://example.com/path', (text) => parseRequestUri(text) !== undefined),
    uuid: uuid(HEX, HEX),
    uuid3: uuid('3', HEX),
    uuid4: uuid('4', '[89ab]'),
    uuid5: uuid('5', '[89ab]'),
  }),
);
