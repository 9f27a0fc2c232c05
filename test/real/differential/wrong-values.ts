// Values to try in a field. Many are legal in some places, on purpose: those mutants test for false errors.

const padded = (word, length) => `${word}-`.padEnd(length - 1, 'for-the-production-cluster-') + 'x';

const respellings = (text) => [
  '',
  text.toUpperCase(),
  text.toLowerCase(),
  text.slice(1),
  `${text}s`,
  `${text}_v2`,
  `${text}.v2`,
  `${text}-`,
  `${text}.`,
  `${text} `,
  `1-${text}`,
  `${text}/main`,
  `/${text}`,
  `../${text}`,
  `${text}:1`,
  '*',
  ...[16, 53, 64, 254].map((length) => padded(text, length)),
];

const ADDRESSES = [
  '127.0.0.1',
  '0.0.0.0',
  '169.254.0.1',
  '224.0.0.1',
  '300.0.0.1',
  '010.0.0.1',
  '10.1.2.3',
  '10.1.2.3/8',
  '10.0.0.0/8',
  '10.0.0.0/33',
  '010.1.0.0/16',
  '172.16.0.0/12',
  '2001:db8::1',
  '2001:DB8::1',
  '::1',
  'fe80::1',
  '::ffff:10.1.2.3',
  '2001:db8::/32',
  'None',
  'db.example.com',
];

/** [field names, further values] */
const BY_FIELD: [RegExp, (text: string) => string[]][] = [
  [/^(ip|\w+IPs?|\w*(cidr|CIDR)s?|except|addresses|nameservers|loadBalancerSourceRanges)$/, () => ADDRESSES],
  [
    /^(hosts?|hostnames|externalName|searches)$/,
    (host) => [`https://${host}`, `*.${host}`, `a.*.${host}`, `_sip.${host}`, '192.0.2.1', '.'],
  ],
  [
    /^(path|\w+Path|subPathExpr|nonResourceURLs|localhostProfile|directory)$/,
    (path) => [
      '/',
      '..data',
      `${path}/../x`,
      `${path}/..`,
      `${path}//x`,
      `${path}/`,
      `${path}/*`,
      `${path}*`,
      `${path}%2f`,
      `./${path}`,
    ],
  ],
  [
    /^url$/,
    (url) => [
      url.replace('https', 'http'),
      url.replace('https://', ''),
      `${url}?x=1`,
      `${url}#top`,
      url.replace('//', '//me@'),
      'https://',
      `${url}%zz`,
      'https://a b/',
      'https://a:b/',
    ],
  ],
  [
    /^fieldPath$/,
    () => [
      'metadata.labels',
      'metadata.uid',
      "metadata.annotations['A.com/b']",
      "metadata.labels['a b']",
      "spec.nodeName['a']",
      'spec.host',
      'spec.nodeName',
      'spec.hostname',
      'status.hostIPs',
      'status.podIP',
      'status.phase',
    ],
  ],
  [
    /^resources?$/,
    () => [
      'limits.gpu',
      'limits.ephemeral-storage',
      'requests.hugepages-2Mi',
      '*/*',
      'pods/*',
      '*/scale',
      'pods/log',
      'deployments/*',
    ],
  ],
  [
    /^schedule$/,
    (schedule) => [
      '* * * *',
      `0 ${schedule}`,
      '60 * * * *',
      '0 24 * * *',
      '0 0 0 * *',
      '0 0 * 13 *',
      '0 0 * * 7',
      '*/0 * * * *',
      '0 0 L * *',
      '0 17-9 * * *',
      '0 0 ? JAN-mar mon',
      '5/15 * * * *',
      '1,,2 * * * *',
      '*-5 * * * *',
      '1-2-3 * * * *',
      '*/2/3 * * * *',
      '+5 * * * *',
      '@reboot',
      '@midnight',
      '@every 90m',
      '@every 1d',
      `TZ=UTC ${schedule}`,
    ],
  ],
  [
    /^timeZone$/,
    () => [
      'UTC',
      'utc',
      'Local',
      'PST',
      'EST',
      'CET',
      'UTC+2',
      '+01:00',
      'Etc/GMT+2',
      'Asia/Kolkata',
      'Asia/kolkata',
      'US/Eastern',
      'Europe/Kyiv',
      'Europe/Munich',
    ],
  ],
  [/^succeededIndexes$/, () => ['0', '9', '10', '3,1', '1-1', '4-2', '1-3,3', '1-2-3', '1,']],
  [
    /^(type|scopes|scopeName|operator|kind|name|add|finalizers|\w*[pP]olicy|trafficDistribution|strategy|reason)$/,
    () => [
      'None',
      'Always',
      'Never',
      'Exists',
      'In',
      'Pod',
      'system-critical',
      'orphan',
      'CAP_SYS_ADMIN',
      'Recursive',
      'MountOption',
      'PreferClose',
      'PreferSameNode',
    ],
  ],
];

const NUMBERS = [
  0,
  -1,
  1,
  2,
  31,
  101,
  256,
  512,
  599,
  1801,
  3601,
  65536,
  86401,
  100_001,
  1_000_000_001,
  2 ** 31,
  2 ** 32 + 1,
  1.5,
];
const QUANTITIES = [
  '512MB',
  '2gi',
  '1 Gi',
  '',
  '-1',
  '0',
  '1m',
  '1500m',
  '3Mi',
  '1000',
  '1024',
  '1e3',
  '100Ti',
  0.5,
  1,
];
const COUNTS_OR_NAMES = [
  0,
  -1,
  1,
  65536,
  '',
  '0%',
  '100%',
  '101%',
  '12.5%',
  '25',
  'http',
  'HTTP',
  'http_alt',
  'prometheus-metrics',
];
const TIMES = [
  '2025-01-31T10:00:00Z',
  '2025-01-31T10:00:00.000000+01:00',
  '2025-02-30T10:00:00.000000Z',
  '2025-01-31',
  '',
];
const BYTES = ['not-encoded!', 'aGVsbG8', 'aGVsbG8=\n', 'aGVs bG8=', 'aGVsbG8=', ''];

export const RESOURCE_NAMES = [
  'CPU',
  'cpu',
  'memory',
  'gpu',
  'storage',
  'pods',
  'services',
  'ephemeral-storage',
  'hugepages-1Gi',
  'hugepages-big',
  'requests.storage',
  'limits.cpu',
  'example.com/fpga',
  'kubernetes.io/widgets',
  'requests.example.com/fpga',
  'a b',
];

export const wrongKeys = (key) => [
  '',
  `${key} `,
  `team/app/${key}`,
  `Example.com/${key}`,
  `_${key}`,
  `..${key}`,
  `conf/${key}`,
  `k8s.io/${key}`,
  padded(key, 70),
];

/** `value` is what the field holds now, if anything. */
export function valuesFor(schema, field, value) {
  if (schema.type === 'boolean') return [true, false];
  if (schema.type === 'integer') return NUMBERS;
  if (schema.type === 'quantity') return QUANTITIES;
  if (schema.type === 'int-or-string') return COUNTS_OR_NAMES;
  if (schema.type === 'array') return [[]];
  if (schema.type !== 'string') return [{}];
  if (schema.format) return schema.format === 'byte' ? BYTES : TIMES;
  const text = value ?? 'sample';
  if (schema.enum) return [...schema.enum.slice(0, 8), '', text.toLowerCase()];
  const general = value === undefined ? ['', text, 'Sample_1', 'a.b', 'a b/c'] : respellings(text);
  return [...general, ...BY_FIELD.filter(([names]) => names.test(field)).flatMap(([, values]) => values(text))];
}
