// CEL expressions for a real server to judge. None says what the answer is: ours only has to be the server's.
const lines = (text) =>
  text
    .split('\n')
    .map((line) => line.trim())
    .filter(Boolean);

export const SUBJECT_SCHEMA = {
  type: 'object',
  properties: {
    count: { type: 'integer' },
    ratio: { type: 'number' },
    on: { type: 'boolean' },
    name: { type: 'string', maxLength: 40 },
    absent: { type: 'string', maxLength: 40 },
    namespace: { type: 'string', maxLength: 40 },
    'a-b': { type: 'integer' },
    either: { 'x-kubernetes-int-or-string': true, maxLength: 40 },
    at: { type: 'string', format: 'date-time' },
    wait: { type: 'string', format: 'duration' },
    blob: { type: 'string', format: 'byte', maxLength: 40 },
    numbers: { type: 'array', maxItems: 9, items: { type: 'integer' } },
    tags: { type: 'array', maxItems: 9, 'x-kubernetes-list-type': 'set', items: { type: 'string', maxLength: 40 } },
    labels: { type: 'object', maxProperties: 9, additionalProperties: { type: 'string', maxLength: 40 } },
    inner: {
      type: 'object',
      properties: { x: { type: 'integer' }, deep: { type: 'object', properties: { y: { type: 'integer' } } } },
    },
    free: { 'x-kubernetes-preserve-unknown-fields': true },
  },
};

export const SUBJECT = {
  count: 3,
  ratio: 2,
  on: true,
  name: 'Tern-ö7',
  namespace: 'north',
  'a-b': 1,
  either: '25%',
  at: '2024-05-01T10:00:00Z',
  wait: '90m',
  blob: 'c2VhbA==',
  numbers: [3, 1, 2],
  tags: ['b', 'a'],
  labels: { app: 'web', 'x.y/z': '1Gi' },
  inner: { x: 1 },
  free: { a: 1 },
};

/** Rules of a CRD, with SUBJECT as `self`. */
export const RULES = lines(String.raw`
  self.count + 1 == 4 && self.count / 2 == 1 && -self.count < 0
  self.count - 1 == 2 && self.count -1 == 2 && !!self.on
  self.count / 0 == 1
  self.count + 9223372036854775807 > 0
  self.ratio == 2.0 && self.ratio > 1 && self.count < 3.5
  self.ratio == 2
  self.count == '3'
  self.count + self.ratio > 0.0
  self.count
  self.either
  self.either == '25%' && type(self.either) == string
  self.either > 3
  self.absent == 'a'
  self.absent == 'a' || self.on
  !has(self.absent) && has(self.inner.x) && has(self.labels.app) && !has(self.labels.other)
  has(self.inner.deep.y)
  has(self.labels['app'])
  self.nmae == 'a'
  this.count == 3
  has(self.free)
  self.__namespace__ == 'north' && self.a__dash__b == 1
  self.namespace == 'north'
  self.name.size() == 7 && size(self.blob) == 4 && self.blob == b'seal'
  self.name.lowerAscii().startsWith('tern') && self.name.split('-')[1] == 'ö7' && self.name.substring(1, 3) == 'er' && self.name.indexOf('7') == 6
  self.name.startswith('T')
  self.name.startsWith(1)
  self.name.replace('-', '').trim().upperAscii().contains('TERN')
  self.tags.join('-') == 'b-a' && self.name.charAt(0) == 'T'
  '%s has %d'.format([self.name, self.count]) == 'Tern-ö7 has 3'
  self.name.matches('(?i)^tern-\\pL[[:digit:]]$') && self.name.matches(r'\d$')
  self.name.matches('\d')
  self.name.matches('(?=T)')
  self.name.find('[a-z]+') == 'ern' && 'a1b22'.findAll('[0-9]+') == ['1', '22'] && 'a1b22'.findAll('[0-9]*', 3) == ['', '1', '22']
  self.count > 1 and self.on
  self.count =< 3
  self.count = 3
  (self.on
  self.on &&
  self.on // a comment
  self.numbers.all(trueish, trueish > 0)
  self.numbers.all(namespace, namespace > 0)
  self.numbers.all(n, n)
  self.count.all(n, n > 0)
  self.numbers.exists(n, n == 2) && self.numbers.exists_one(n, n > 2) && self.numbers.filter(n, n > 1) == [3, 2] && self.numbers.map(n, n > 1, n * 2) == [6, 4]
  self.numbers.existsOne(n, n > 2)
  self.numbers.all(a, self.numbers.exists_one(b, a == b))
  self.labels.all(k, self.labels[k] != '') && 'app' in self.labels && self.labels['x.y/z'] == '1Gi'
  self.labels['other'] == 'a'
  self.numbers[5] == 1
  self.numbers['a'] == 1
  self.numbers.all(i, n, i < 3 && n > 0) && self.labels.exists(k, v, k == 'app' && v == 'web')
  self.numbers.transformList(i, n, i > 0, n + i) == [2, 4] && self.labels.transformMap(k, v, size(v))['app'] == 3
  self.labels.transformMapEntry(k, v, {v: k})['web'] == 'app'
  self.numbers.sum() == 6 && self.numbers.min() == 1 && self.numbers.max() == 3 && !self.numbers.isSorted() && self.numbers.indexOf(1) == 1
  self.numbers.filter(n, n > 9).min() == 0
  self.numbers.first() == optional.of(3) && self.numbers.last().value() == 2
  self.numbers.sort() == [1, 2, 3]
  self.numbers.sortBy(n, -n)[0] == 3
  self.tags == ['a', 'b']
  self.numbers == [1, 2, 3]
  sets.contains(self.numbers, [1, 2]) && sets.intersects(self.tags, ['a']) && !sets.equivalent(self.numbers, [1])
  [1, 'a'].size() == 2
  [self.either, 'a'].size() == 2
  {'a': 1, 'b': 2}['b'] == 2 && [] != self.numbers
  self.?absent.orValue('x').size() == 1 && self.?inner.x.value() == 1 && !self.inner.?deep.y.hasValue() && self.labels[?'app'].hasValue()
  self.?absent.value() == 'x'
  self.?name.orValue(self.absent) == self.name && self.?absent.or(self.?name).hasValue()
  self.?count.optMap(n, n + 1).value() == 4 && !self.?inner.optFlatMap(i, i.?deep).hasValue()
  [?self.?absent, ?self.?name].size() == 1 && {?'a': self.?absent}.size() == 0 && !optional.ofNonZeroValue('').hasValue()
  self.?absent == 'x'
  self.wait == duration('1h30m') && self.at + self.wait > timestamp('2024-05-01T11:00:00Z') && self.at.getFullYear() == 2024 && self.wait.getMinutes() == 90
  self.wait < duration('1d')
  self.wait < '2h'
  int(self.ratio) == 2 && string(self.count) == '3' && double('1.5') == 1.5 && uint(self.count) == 3u
  quantity(self.labels['x.y/z']).isGreaterThan(quantity('1G')) && quantity('1k').asInteger() == 1000 && quantity('50m').add(1).compareTo(quantity('1.05')) == 0
  quantity('1Ki') == quantity('1024') && !isQuantity('1 GB') && !quantity('0.5').isInteger() && quantity('1.5').asApproximateFloat() == 1.5 && sign(quantity('-1')) == -1
  quantity('-1').sign() == -1
  quantity(self.name).isInteger()
  quantity('1') > quantity('2')
  isIP('192.0.2.1') && !isIP('192.0.2.01') && !isIP('::ffff:1.2.3.4') && ip('::1').isLoopback() && ip('2001:db8::1').family() == 6 && !ip.isCanonical('2001:DB8::1')
  ip('10.0.0.1').isGlobalUnicast() && ip('fe80::1').isLinkLocalUnicast() && ip('224.0.0.5').isLinkLocalMulticast() && ip('0.0.0.0').isUnspecified()
  cidr('10.0.0.0/8').containsIP('10.1.1.1') && !cidr('10.0.0.0/16').containsCIDR('10.0.0.0/8') && string(cidr('10.1.2.3/8').masked()) == '10.0.0.0/8'
  isCIDR('10.1.2.3/8') && !isCIDR('10.0.0.0') && cidr('10.1.2.3/8').ip() == ip('10.1.2.3') && cidr('::/0').prefixLength() == 0
  ip(self.name).family() == 4
  isURL('https://example.com') && isURL('/path') && !isURL('example.com') && !isURL('https://a b/') && !isURL('https://a:b/') && isURL('mailto:a')
  url('HTTPS://me@[::1]:80/a b?x=1&x=2#top').getScheme() == 'https' && url('https://[::1]:80/').getHostname() == '::1' && url('https://a:80/').getPort() == '80'
  url('https://a/x y').getEscapedPath() == '/x%20y' && url('https://a?x=1&x=2').getQuery()['x'] == ['1', '2'] && url('https://a:1').getHost() == 'a:1'
  !format.dns1123Label().validate('web').hasValue() && format.dns1035Label().validate('1a').hasValue() && !format.dns1123LabelPrefix().validate('web-').hasValue()
  format.named('uuid').value().validate('a').hasValue() && !format.named('other').hasValue() && !format.date().validate('2024-02-29').hasValue()
  format.qualifiedName().validate(self.name).hasValue()
  isSemver('1.2.3') && !isSemver('v1.2') && isSemver('v1.2', true) && semver('1.2.3-rc.1').isLessThan(semver('1.2.3')) && semver('1.10.0').minor() == 10
  semver('1.0.0-2').compareTo(semver('1.0.0-a')) == -1 && semver('1.0.0+a') == semver('1.0.0+b')
  self.on ? self.count : 'a'
  (self.on ? self.count : 0) == 3
  self.name != null
  null == self.count
  self.numbers != null
  self.labels != null
  self.wait != null && self.at != null
  self.either != null
  (self.on ? self.name : null) == 'a'
  '%s of %d%%'.format([self.name, self.count]) != ''
  '%s of %d'.format([self.name]) != ''
  '%s'.format([self.name, self.count]) != ''
  self.at > timestamp('2024-01-31')
  self.inner == null || self.inner.x == 1
  strings.quote('a') == '"a"'
  self.name.reverse() == 'a'
`);

/** Validations of an admission policy that has `params` and the variables `size` (dyn) and `large` (bool). */
export const VALIDATIONS = lines(String.raw`
  object.spec.replicas <= params.most && oldObject == null
  object.spec.paused
  !object.spec.paused
  object.spec.a ? object.spec.b : false
  object.spec.a && object.spec.b
  object.?spec.paused.orValue(false)
  object.?spec.paused.orValue(false) == true
  object.spec.containers.all(c, c.image.startsWith('registry.example.com/') && c.?ports.orValue([]).all(p, p.containerPort > 1024))
  object.spec.containers.all(c, c.ready)
  object.spec.containers.map(c, c.name)
  object.spec.containers[0]
  object.metadata.labels['a'] in ['x', 'y'] && object.metadata.namespace != 'kube-system'
  object.metadata.name in [object.spec.a, 'y']
  object.metadata.name in [object.spec.a, object.spec.b]
  (object.spec.a + object.spec.b).all(c, has(c.name))
  object.spec.a + 1
  request.userInfo.groups.exists(g, g == 'system:masters') || request.operation == 'CREATE' || request.resource.resource == 'pods'
  request.dryRun
  request.uid != ''
  request.object.kind == 'Pod'
  request.name == 1
  request.userInfo.extra['a'][0] == 'b' && request.options.dryRun == null
  request.name != null
  (request.dryRun ? object.a : null) == null
  namespaceObject.metadata.labels['env'] == 'prod' && namespaceObject != null
  namespaceObject.metadata.ownerReferences.size() == 0
  authorizer.group('apps').resource('deployments').namespace('a').check('get').allowed() || authorizer.path('/healthz').check('get').errored()
  authorizer.requestResource.labelSelector('a=b').check('list').allowed()
  authorizer.group('apps').check('get').allowed()
  variables.large
  variables.size
  variables.size < 3 && !variables.large
  variables.small
  self.spec.replicas < 3
  object.metadata.name.endswith('a')
  object.metadata.name.matches('[')
  size(object.spec.a) > 0 && int(object.spec.b) < 3 && quantity(object.spec.c).isInteger()
  'a'
`);

export const BOUNDS = [
  [undefined, undefined],
  [undefined, 20],
  [30, undefined],
  [30, 20],
  [300, 200],
  [900, 10],
  [1500, 2],
  [40_000, 250],
  [2_400_000, 1],
];

export function boundedSchema([maxItems, maxLength]: (number | undefined)[]) {
  const text = { type: 'string', maxLength };
  const record = {
    type: 'object',
    required: ['name'],
    properties: { name: text, kind: { type: 'string', enum: ['a', 'bb'] }, port: { type: 'integer' } },
  };
  const listOf = (items) => ({ type: 'array', maxItems, items });
  const properties = {
    text,
    count: { type: 'integer' },
    texts: listOf(text),
    numbers: listOf({ type: 'integer' }),
    records: listOf(record),
    labels: { type: 'object', maxProperties: maxItems, additionalProperties: text },
  };
  return { type: 'object', properties };
}

export const HOLDERS = {
  alone: (schema) => schema,
  'in a short list': (items) => ({ type: 'array', maxItems: 16, items }),
  'in any list': (items) => ({ type: 'array', items }),
};

export const COSTLY_RULES = lines(String.raw`
  self.count > 0
  has(self.text) && has(self.count) || has(self.texts) ? self.count < 5 : !has(self.labels)
  self.text.matches('^[a-z]+([.][a-z]+)*$')
  self.text.contains(self.text) || self.text.startsWith('a')
  self.text.lowerAscii() == self.text
  self.text.split('/').size() < 3
  ('n' + string(self.count)).size() > 0
  self.text in self.texts
  self.numbers.all(n, n > 0)
  self.numbers.all(a, self.numbers.exists_one(b, a == b))
  self.texts.exists(t, t == 'a' || t.endsWith('.local'))
  self.texts.all(t, t.matches('^[a-z]+$'))
  self.texts.all(t, t.size() < 5 && isURL(t))
  self.records.all(a, self.records.exists_one(b, a.name == b.name))
  self.records.filter(r, r.kind == 'a').size() <= 1
  self.records.map(r, r.port).all(p, p > 0)
  self.labels.all(k, self.labels[k].matches('^[a-z]+$'))
  self.texts.all(t, isCIDR(t) || isIP(t))
  self.labels.all(k, k.matches('^[a-z]+$') && self.labels[k] != '')
`);

export const SELECTORS = lines(String.raw`
  device.driver == 'gpu.example.com'
  device.drivers == 'gpu.example.com'
  device.driver
  device.driver == 1
  this.driver == 'gpu.example.com'
  device.attributes['gpu.example.com'].fast
  device.attributes['gpu.example.com'].version.isGreaterThan(semver('1.0.0'))
  device.capacity['gpu.example.com'].memory.compareTo(quantity('4Gi')) >= 0
  device.capacity['gpu.example.com'].memory > 4
  cel.bind(gpu, device.attributes['gpu.example.com'], has(gpu.model) && gpu.model in ['a', 'b'])
  cel.bind(gpu, device.attributes['gpu.example.com'], cpu.fast)
  device.driver.startsWith('gpu.') && 'model' in device.attributes['gpu.example.com']
`);
