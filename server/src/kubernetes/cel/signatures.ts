// The functions that Kubernetes' CEL declares.
import { onFirstUse } from '../../libraries';
import { append } from '../../util/grouping';
import { parseType, parseTypes, type Signature } from './types';

interface Overload extends Signature {
  /** The first parameter stands before the dot. */
  readonly isMethod: boolean;
  /** The first release that takes it in a new object, which is one later than the first that can run it. */
  readonly since: string;
}

// A signature is written `name|name(parameters) result`. A method starts with a dot, and its first parameter is its target.

/** One signature for each of the types, which takes the place of `#`. */
const each = (types: string, pattern: string) => types.split(' ').map((type) => pattern.replaceAll('#', type));
const NUMBERS = 'int uint double';
const ORDERED = `${NUMBERS} bool string bytes duration timestamp`;
const COMPARISONS = '_<_|_<=_|_>_|_>=_';

export const FORMAT_NAMES = [
  'dns1123Label',
  'dns1123Subdomain',
  'dns1035Label',
  'qualifiedName',
  'dns1123LabelPrefix',
  'dns1123SubdomainPrefix',
  'dns1035LabelPrefix',
  'labelValue',
  'uri',
  'uuid',
  'byte',
  'date',
  'datetime',
];

const standard = () => [
  '_&&_|_||_(bool,bool) bool',
  '!_(bool) bool',
  '_?_:_(bool,T,T) T',
  '_==_|_!=_(T,T) bool',
  '@in(T,list<T>) bool',
  '@in(K,map<K,V>) bool',
  ...each(NUMBERS, '_+_|_-_|_*_|_/_(#,#) #'),
  ...each('int uint', '_%_(#,#) #'),
  ...each('int double', '-_(#) #'),
  ...each('string bytes list<T>', '_+_(#,#) #'),
  '_+_|_-_(duration,duration) duration',
  '_+_|_-_(timestamp,duration) timestamp',
  '_+_(duration,timestamp) timestamp',
  '_-_(timestamp,timestamp) duration',
  ...each('bool string bytes duration timestamp', `${COMPARISONS}(#,#) bool`),
  ...NUMBERS.split(' ').flatMap((left) => each(NUMBERS, `${COMPARISONS}(${left},#) bool`)),
  ...each('string bytes list<T> map<K,V>', 'size|.size(#) int'),
  'type(T) type',
  'dyn(T) dyn',
  ...each(`${NUMBERS} string duration timestamp`, 'int(#) int'),
  ...each(`${NUMBERS} string`, 'uint(#) uint'),
  ...each(`${NUMBERS} string`, 'double(#) double'),
  ...each(ORDERED, 'string(#) string'),
  ...each('bool string', 'bool(#) bool'),
  ...each('bytes string', 'bytes(#) bytes'),
  ...each('duration string int', 'duration(#) duration'),
  ...each('timestamp string int', 'timestamp(#) timestamp'),
  '.contains|.startsWith|.endsWith|.matches|matches(string,string) bool',
  ...each('duration timestamp timestamp,string', '.getHours|.getMinutes|.getSeconds|.getMilliseconds(#) int'),
  ...each(
    'timestamp timestamp,string',
    '.getFullYear|.getMonth|.getDate|.getDayOfMonth|.getDayOfWeek|.getDayOfYear(#) int',
  ),
];

const byRelease = (): Record<string, readonly string[]> => ({
  '1.29': [
    ...standard(),
    '.charAt|.substring(string,int) string',
    '.substring(string,int,int) string',
    '.lowerAscii|.upperAscii|.trim(string) string',
    ...each('string,string string,string,int list<T>,T', '.indexOf|.lastIndexOf(#) int'),
    ...each('string,string string,string,int', '.split|.findAll(#) list<string>'),
    '.find(string,string) string',
    ...each('string,string,string string,string,string,int', '.replace(#) string'),
    ...each('list<string> list<string>,string', '.join(#) string'),
    ...each(ORDERED, '.isSorted(list<#>) bool'),
    ...each(ORDERED, '.min|.max(list<#>) #'),
    ...each(`${NUMBERS} duration`, '.sum(list<#>) #'),
    'url(string) URL',
    'isURL|isQuantity(string) bool',
    '.getScheme|.getHost|.getHostname|.getPort|.getEscapedPath(URL) string',
    '.getQuery(URL) map<string,list<string>>',
    'quantity(string) Quantity',
    'sign|.asInteger(Quantity) int',
    '.isInteger(Quantity) bool',
    '.asApproximateFloat(Quantity) double',
    '.isGreaterThan|.isLessThan(Quantity,Quantity) bool',
    '.compareTo(Quantity,Quantity) int',
    ...each('Quantity int', '.add|.sub(Quantity,#) Quantity'),
    'optional.of|optional.ofNonZeroValue(T) optional<T>',
    'optional.none() optional<T>',
    '.hasValue(optional<T>) bool',
    '.value(optional<T>) T',
    '.or(optional<T>,optional<T>) optional<T>',
    '.orValue(optional<T>,T) T',
    '.path(Authorizer,string) PathCheck',
    '.group(Authorizer,string) GroupCheck',
    '.serviceAccount(Authorizer,string,string) Authorizer',
    '.resource(GroupCheck,string) ResourceCheck',
    '.subresource|.namespace|.name(ResourceCheck,string) ResourceCheck',
    ...each('PathCheck ResourceCheck', '.check(#,string) Decision'),
    '.allowed|.errored(Decision) bool',
    '.reason|.error(Decision) string',
  ],
  '1.30': [
    '.format(string,list<dyn>) string',
    'strings.quote(string) string',
    'sets.contains|sets.equivalent|sets.intersects(list<T>,list<T>) bool',
  ],
  '1.31': [
    'ip(string) IP',
    'cidr(string) CIDR',
    'isIP|isCIDR|ip.isCanonical(string) bool',
    '.family(IP) int',
    ...each('IP CIDR', 'string(#) string'),
    '.isUnspecified|.isLoopback|.isLinkLocalMulticast|.isLinkLocalUnicast|.isGlobalUnicast(IP) bool',
    ...each('string IP', '.containsIP(CIDR,#) bool'),
    ...each('string CIDR', '.containsCIDR(CIDR,#) bool'),
    '.ip(CIDR) IP',
    '.masked(CIDR) CIDR',
    '.prefixLength(CIDR) int',
  ],
  '1.32': [
    ...FORMAT_NAMES.map((name) => `format.${name}() Format`),
    'format.named(string) optional<Format>',
    '.validate(Format,string) optional<list<string>>',
    '.fieldSelector|.labelSelector(ResourceCheck,string) ResourceCheck',
  ],
  '1.33': ['.first|.last(list<T>) optional<T>', 'optional.unwrap|.unwrapOpt(list<optional<T>>) list<T>'],
  '1.34': [
    ...each('string string,bool', 'semver(#) Semver'),
    ...each('string string,bool', 'isSemver(#) bool'),
    '.major|.minor|.patch(Semver) int',
    '.isGreaterThan|.isLessThan(Semver,Semver) bool',
    '.compareTo(Semver,Semver) int',
  ],
  '1.35': [
    '.slice(list<T>,int,int) list<T>',
    '.distinct|.reverse|.sort(list<T>) list<T>',
    'lists.range(int) list<int>',
    ...each('list<T> list<T>,int', '.flatten(#) list<unsure>'),
  ],
  '1.38': ['.includes(dyn,dyn) bool'],
});

export const BARE_RESERVED_WORDS_SINCE = '1.32';
export const TWO_VARIABLES_SINCE = '1.33';
export const SORT_BY_SINCE = '1.35';

export const signaturesByName = onFirstUse((): ReadonlyMap<string, readonly Overload[]> => {
  const table = new Map<string, Overload[]>();
  for (const [since, lines] of Object.entries(byRelease())) {
    for (const line of lines) {
      const [, names = '', parameterTypes = '', resultType = ''] = /^(.+)\((.*)\) (.+)$/.exec(line)!;
      const [parameters, result] = [parseTypes(parameterTypes), parseType(resultType)];
      for (const written of names.split(/(?<!\|)\|(?!\|)/)) {
        const name = written.replace(/^\./, '');
        append(table, name, { isMethod: name !== written, parameters, result, since });
      }
    }
  }
  return table;
});
