// Single faults in objects whose schema the mutator need not know. They are listed in the form that `sample` takes.
const isMap = (value) => typeof value === 'object' && value !== null && !Array.isArray(value);

const respellings = (text) => [
  '',
  text.toUpperCase(),
  text.slice(1),
  text.slice(0, -1),
  `${text}s`,
  `${text}.`,
  `${text} `,
  `${text}_2`,
  `(${text}`,
  text.repeat(5),
];

function valuesLike(value) {
  if (typeof value === 'string')
    return [
      ...respellings(value),
      7,
      'red',
      'blue',
      'vhf',
      '7h',
      '2Gi',
      '::1',
      'string',
      'object',
      'array',
      'set',
      'map',
    ];
  if (typeof value === 'number') return [0, -1, value + 1, value * 10, value + 0.25, 2 ** 31, String(value)];
  if (typeof value === 'boolean') return [!value, String(value)];
  return Array.isArray(value) ? [[], value[0], [...value, ...value]] : [{}, [value], 'text'];
}

/** `additionsAt(path)` gives [name, value] pairs to try in the map at a path. */
export function faultsOf(object, additionsAt = (_path): unknown[][] => [['surplus', 1]]) {
  const changesBelow = (holder, path) =>
    Object.entries(holder).flatMap(([key, value]) => {
      const here = [...path, key];
      if (/^(apiVersion|kind)$/.test(here.join('.'))) return [];
      const changes = [
        ...valuesLike(value).map((other) => [
          `set to ${JSON.stringify(other)}`,
          (parent) => (parent[key] = structuredClone(other)),
        ]),
        ['dropped', (parent) => (Array.isArray(parent) ? parent.splice(Number(key), 1) : delete parent[key])],
        Array.isArray(holder)
          ? ['emptied', (parent) => (parent[key] = null)]
          : ['misspelt', (parent) => delete Object.assign(parent, { [`${key}s`]: value })[key]],
        ...(isMap(value) ? additionsAt(here) : []).map(([name, added]) => [
          `given ${String(name)}: ${JSON.stringify(added)}`,
          (parent) => (parent[key][String(name)] = added),
        ]),
      ];
      const own = changes.map(([fault, change]) => ({
        place: here.join('.'),
        fault,
        make() {
          const copy = structuredClone(object);
          change(path.reduce((inner, step) => inner[step], copy));
          return copy;
        },
      }));
      return typeof value === 'object' && value !== null ? [...own, ...changesBelow(value, here)] : own;
    });
  return changesBelow(object, []);
}

const KEYWORDS = Object.entries({
  $ref: ['#/a'],
  additionalProperties: [true, false, { type: 'string' }, {}],
  default: ['a', 1, {}, []],
  description: ['a'],
  enum: [['a']],
  items: [{ type: 'string' }, {}, [{ type: 'string' }]],
  maxLength: [1],
  minProperties: [1],
  nullable: [true],
  pattern: ['^(?!a)', '^a'],
  properties: [{ a: { type: 'string' } }, { a: {} }],
  patternProperties: [{ a: { type: 'string' } }],
  required: [['a']],
  uniqueItems: [true],
  type: ['null', 'string'],
  anyOf: [[{ type: 'string' }], [{ properties: { a: { minLength: 1 } } }]],
  not: [{ description: 'a' }],
  'x-kubernetes-embedded-resource': [true],
  'x-kubernetes-int-or-string': [true],
  'x-kubernetes-list-map-keys': [['name']],
  'x-kubernetes-list-type': ['set', 'map', 'atomic'],
  'x-kubernetes-map-type': ['atomic', 'sorted'],
  'x-kubernetes-preserve-unknown-fields': [true, false],
  'x-kubernetes-validations': [
    [{ rule: 'self == oldSelf' }],
    [{ rule: 'self > 1' }],
    [{ rule: 'true', optionalOldSelf: true }],
    [{ rule: 'true &&\ntrue' }],
  ],
}).flatMap(([name, values]) => values.map((value) => [name, value]));

/** For a CRD: the keywords to try in each of its schemas. */
export function keywordsAt(path) {
  return /(^|\.)(openAPIV3Schema|items|additionalProperties|not|properties\.[^.]+|\w+Of\.\d+)$/.test(path.join('.'))
    ? KEYWORDS
    : [];
}
