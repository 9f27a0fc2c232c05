import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { environmentWith, program } from '../../scripts/lib/programs';
import { allRules } from '../../server/src/rules';
import { dedent } from '../../server/src/util/dedent';
import { checkJson, folderWith, writeFiles } from '../support/cli';
import { repositoryWith } from '../support/git';
import { startLanguageServer } from '../support/lsp-client';
import { application, helmRelease, inFolder, POD_MONITOR, POD_MONITOR_CRD, SHOP, syncOf } from '../support/releases';

const CLUSTER = {
  ...syncOf('./apps'),
  'apps/source.yaml': `
    apiVersion: source.toolkit.fluxcd.io/v1
    kind: HelmRepository
    metadata: { name: charts, namespace: shop }
    spec: { interval: 1h, url: https://charts.example.com }`,
};
const GATEWAY_CLASS =
  'apiVersion: gateway.networking.k8s.io/v1\nkind: GatewayClass\nmetadata: { name: a }\nspec: { controllerName: example.com/own }\n';
const released = (values, rest?, others = {}) => ({
  ...CLUSTER,
  'apps/release.yaml': helmRelease(values, rest),
  ...others,
});
const chartsWith = (files = {}) => folderWith(inFolder('shop', { ...SHOP, ...files }));

function check(files, charts = chartsWith(), flags = ['--helm']) {
  const [folder, cache] = [typeof files === 'string' ? files : folderWith(files), join(charts, '.cache')];
  const env = { ...environmentWith('renderers'), XDG_CACHE_HOME: cache };
  const { findings, notChecked } = checkJson(folder, ['--charts', charts, ...flags], { env });
  const places = findings.map(({ severity, rule, file, range: { start, end } }) => {
    const line = readFileSync(join(folder, file), 'utf8').split('\n')[start.line - 1];
    return `${severity} ${rule} ${line.slice(start.column - 1, end.column - 1)}`;
  });
  return { findings, places, cache, reasons: notChecked.map(({ reason }) => reason).join() };
}

describe('releases', () => {
  for (const { id, example } of allRules.filter((rule) => rule.example.needsHelm))
    it(`${id} finds what its example shows`, () => {
      const texts = Object.entries(example.files);
      const files = Object.fromEntries(texts.map(([name, text]) => [name, text.replace(/[«»]/g, '')]));
      const { places } = check(repositoryWith(files), folderWith());
      assert.deepEqual(
        places.filter((place) => place.includes(id)).map((place) => place.split(' ').at(-1)),
        [/«(.*)»/.exec(texts.join())![1]],
      );
    });

  it('takes the newest archive within the range, with its packed subchart', () => {
    const charts = folderWith();
    const pack = (files, into) =>
      execFileSync(program('renderers', 'helm'), ['package', folderWith(files), '-d', into]);
    const subchart = {
      'Chart.yaml': 'apiVersion: v2\nname: db\nversion: 1.0.0\n',
      'templates/a.yaml': '# {{ .Values.storageSize }}\n',
    };
    for (const version of ['1.2.0', '1.10.0', '2.0.0']) {
      const source = folderWith({ ...SHOP, 'Chart.yaml': SHOP['Chart.yaml'].replace('1.2.0', version) });
      if (version === '1.10.0') pack(subchart, join(source, 'charts'));
      execFileSync(program('renderers', 'helm'), ['package', source, '-d', charts]);
    }
    assert.deepEqual(check(released('db: { storagSize: 1 }'), charts, []).places, [
      'warning helm/misspelt-value storagSize',
    ]);
  });

  it('takes for a git source the version that its tag or commit tells, and none for a branch', () => {
    const version = (number, key) =>
      inFolder(key, { 'Chart.yaml': `name: shop\nversion: ${number}\n`, 'templates/a.yaml': `{{ .Values.${key} }}` });
    const charts = folderWith({ ...version('1.0.0', 'oldSize'), ...version('11.0.0+3f9c2a71d0be', 'newSize') });
    const slipsAt = (revision) => {
      const source = application('valuesObject: { oldSzie: 1, newSzie: 1 }').replace(
        'chart: shop',
        'path: charts/shop',
      );
      return check({ 'a.yaml': source.replace('1.2.0', revision) }, charts, []).places.flatMap(
        (place) => /misspelt-value (.*)/.exec(place)?.[1] ?? [],
      );
    };
    assert.deepEqual(['shop-v1.0.0', '3f9c2a71d0be'.padEnd(40, 'a'), 'main'].map(slipsAt), [
      ['oldSzie'],
      ['newSzie'],
      [],
    ]);
  });

  it('counts a damaged archive as missing', () => {
    const { places, reasons } = check(released('debug: true'), folderWith({ 'shop-1.0.0.tgz': 'not gzip' }));
    assert.deepEqual(places, []);
    assert.match(reasons, /missing/);
  });

  it('leads a fault back to its value', () => {
    const { places } = check(released('resources: { limits: { memory: 2GiB } }\nservice: { type: Nodeport }'));
    assert.deepEqual(
      places.map((place) => place.replace(/ \S+\/\S+/, '')),
      ['error 2GiB', 'error Nodeport'],
    );
  });

  it("puts other faults on the release, and makes a note of the chart's own", () => {
    const faulty = (condition) =>
      chartsWith({
        'templates/a.yaml': `{{ if ${condition} }}\napiVersion: v1\nkind: ConfigMap\nmetadata: { name: a }\ndta: {}\n{{ end }}\n`,
      });
    assert.deepEqual(check(released('debug: true'), faulty('.Values.debug')).places, [
      'error schema/unknown-field shop',
    ]);
    assert.deepEqual(check(released('debug: true'), faulty('true')).places, ['info schema/unknown-field shop']);
  });

  it('lets objects answer references, under the name that Flux gives the release', () => {
    const ingress = (port) => ({
      'apps/ingress.yaml': `
        apiVersion: networking.k8s.io/v1
        kind: Ingress
        metadata: { name: shop, namespace: store }
        spec:
          defaultBackend: { service: { name: store-shop-web, port: { number: ${port} } } }`,
    });
    assert.deepEqual(check(released('debug: true', 'targetNamespace: store', ingress(80))).places, []);
    assert.deepEqual(check(released('debug: true', 'targetNamespace: store', ingress(81))).places, [
      'warning reference/service-port 81',
    ]);
  });

  it("applies Flux's post-renderers", () => {
    const patch = '- { op: replace, path: /spec/type, value: NodePort }';
    const rest = `postRenderers: [{ kustomize: { patches: [{ target: { kind: Service }, patch: "${patch}" }] } }]`;
    assert.deepEqual(check(released('service: { type: Nodeport }', rest)).places, []);
  });

  it('reports a key at the wrong level only when rendering confirms it', () => {
    assert.deepEqual(check(released('tag: "2.0"')).places, ['warning helm/misplaced-value tag']);
    assert.deepEqual(check(released('tag: "2.0"'), chartsWith(), []).places, []);
    const twice = chartsWith({ 'values.yaml': `${SHOP['values.yaml']}admin: { type: NodePort }\n` });
    assert.deepEqual(check(released('type: NodePort'), twice).places, []);
    const anyKind = chartsWith({
      'templates/a.yaml':
        '# {{ if kindIs "map" .Values.db }}{{ .Values.db.size }}{{ else }}{{ .Values.db }}{{ end }}\n',
    });
    assert.deepEqual(check(released('db: small\nsize: 1'), anyKind).places, []);
    const reading = chartsWith({
      'templates/a.yaml':
        'apiVersion: v1\nkind: ConfigMap\nmetadata: { name: a }\ndata: { a: "{{ get $.Values "tag" | default "2.0" }}" }\n',
    });
    assert.deepEqual(check(released('tag: "2.0"'), reading).places, []);
  });

  it('reports a field of the HelmRelease among the values, unless the chart reads it', () => {
    const files = released('dependsOn: [{ name: db }]');
    assert.deepEqual(check(files).places, ['warning helm/misplaced-value dependsOn']);
    assert.deepEqual(check(files, chartsWith({ 'templates/a.yaml': '# {{ toJson .Values }}\n' })).places, []);
  });

  it('lets a chart of the repository count on the values of its releases', () => {
    const chart = inFolder('charts/shop', { ...SHOP, 'templates/a.yaml': '# {{ .Values.db.host }}\n' });
    const severities = (others) =>
      check({ ...chart, ...others })
        .findings.filter(({ rule }) => rule.startsWith('helm/'))
        .map(({ severity, rule }) => `${severity} ${rule}`);
    assert.deepEqual(severities({}), ['error helm/render-error']);
    const { 'charts/shop/values.yaml': _, ...bare } = chart;
    assert.deepEqual(
      check(bare).places.map((place) => place.split(' ')[0]),
      ['info'],
    );
    const using = (values) => ({ 'kustomization.yaml': `helmCharts: [{ name: shop, valuesInline: ${values} }]\n` });
    assert.deepEqual(severities(using('{ db: { host: a } }')), ['info helm/render-error']);
    assert.deepEqual(severities(using('{ debug: true }')), ['info helm/render-error', 'error helm/release-error']);
  });

  it('tries a line that is read only once, however many clusters deploy it', () => {
    const charts = chartsWith({
      'templates/a.yaml': 'kind: List\napiVersion: v1\nitems: []\n# {{ get $.Values "tag" }}\n',
    });
    const overlay = (name) => `resources: [../base]\nnamespace: ${name}\n`;
    const { places, cache } = check(
      {
        'base/kustomization.yaml': 'resources: [release.yaml]\n',
        'base/release.yaml': helmRelease('tag: "2.0"'),
        'all/kustomization.yaml': 'resources: [../a, ../b, ../c]\n',
        ...Object.fromEntries(['a', 'b', 'c'].map((name) => [`${name}/kustomization.yaml`, overlay(name)])),
      },
      charts,
    );
    assert.deepEqual([places, readdirSync(join(cache, 'kubeproof/renderings')).length], [[], 3 + 1]);
  });

  it('puts a failure on the value that helm names, and misses no value that may be out of view', () => {
    const charts = chartsWith({ 'templates/a.yaml': '{{ fail (printf "no mode %q" .Values.mode) }}' });
    assert.deepEqual(check(released('mode: fast'), charts).places, ['error helm/release-error fast']);
    const demanding = chartsWith({ 'templates/a.yaml': '# {{ required "give a token" .Values.token }}' });
    assert.deepEqual(check(released('debug: true'), demanding).places, ['error helm/release-error shop']);
    assert.deepEqual(
      check(released('debug: true', 'valuesFrom: [{ kind: Secret, name: more }]'), demanding).places,
      [],
    );
  });

  it('only hints at an object deployed twice if the chart makes it for an API that we assume', () => {
    const making = (condition) =>
      chartsWith({ 'templates/a.yaml': `{{ if ${condition} }}\n${GATEWAY_CLASS.replace('own', 'chart')}{{ end }}\n` });
    const unit = (name) => dedent(syncOf(`./${name}`)['cluster/sync.yaml']).replace('name: apps', `name: ${name}`);
    const files = {
      'cluster/sync.yaml': `${unit('a')}\n---\n${unit('b')}`,
      'a/kustomization.yaml': 'helmCharts: [{ name: shop, repo: https://charts.example.com }]\n',
      'b/class.yaml': GATEWAY_CLASS,
    };
    const severities = (condition) =>
      check(files, making(condition))
        .findings.filter(({ file }) => file === 'b/class.yaml')
        .map(({ severity }) => severity);
    assert.deepEqual(severities('true'), ['warning']);
    assert.deepEqual(severities('.Capabilities.APIVersions.Has "gateway.networking.k8s.io/v1"'), ['hint']);
  });

  it("holds custom resources against the chart's CRD and not the catalog", () => {
    const { places } = check(
      released('debug: true', '', { 'apps/monitor.yaml': POD_MONITOR }),
      chartsWith({ 'crds/a.yaml': POD_MONITOR_CRD }),
      [],
    );
    assert.deepEqual(places, ['error custom/unknown-field jobLabel']);
  });

  it('caches by inputs, and leaves nothing legible in the cache', () => {
    const [charts, files] = [chartsWith(), released('args: [--password=hunter2-hunter2]')];
    const entries = () => {
      const folder = join(check(files, charts).cache, 'kubeproof/renderings');
      return readdirSync(folder).map((name) => readFileSync(join(folder, name), 'latin1'));
    };
    const first = entries();
    assert.equal(first.length, 1);
    assert.doesNotMatch(first[0], /hunter2|Deployment/);
    assert.throws(() => gunzipSync(Buffer.from(first[0], 'latin1')));
    assert.deepEqual(entries(), first);
    writeFiles(charts, { 'shop/templates/NOTES.txt': 'changed' });
    assert.equal(entries().length, 2);
  });

  it('does not render a chart with a link that leads elsewhere', () => {
    const charts = chartsWith();
    mkdirSync(join(charts, 'shop/files'));
    symlinkSync(join(folderWith({ key: 'private' }), 'key'), join(charts, 'shop/files/key'));
    assert.match(check(released('debug: true'), charts).reasons, /the link files\/key leads out/);
  });

  it('renders the earlier side of a change too', () => {
    const folder = repositoryWith(released('service: { type: Nodeport }'));
    writeFiles(folder, released('service: { type: Nodeport }\nimage: { pullPolicy: always }'));
    assert.deepEqual(check(folder, chartsWith(), ['--helm', '--since', 'HEAD']).places, [
      'error schema/enum-value always',
    ]);
  });

  it('takes the manifests of its folder for neighbours of what a release renders', () => {
    const settings = {
      'apps/settings.yaml':
        'apiVersion: v1\nkind: ConfigMap\nmetadata: { name: shop, namespace: shop }\ndata: { a: b }\n',
    };
    const reading = (name) => released(`envFrom: [{ configMapRef: { name: ${name} } }]`, '', settings);
    assert.deepEqual(check(reading('shop-config')).places, ['warning reference/near-miss shop-config']);
    assert.deepEqual(check(reading('shop')).places, []);
  });

  it("marks the line of a chart's own values.yaml that a template prints", () => {
    const files = inFolder('shop', { ...SHOP, 'values.yaml': SHOP['values.yaml'].replace('ClusterIP', 'Nodeport') });
    assert.deepEqual(check(files).places, [
      'error schema/enum-value {{ .Values.service.type }}',
      'info schema/enum-value Nodeport',
    ]);
  });

  it('follows unsaved values in the editor', async () => {
    const [name, faulty] = ['apps/release.yaml', helmRelease('service: { type: Nodeport }')];
    const settings = { chartFolders: [chartsWith()], helm: { enabled: true, path: program('renderers', 'helm') } };
    process.env.XDG_CACHE_HOME ??= folderWith();
    const server = await startLanguageServer(folderWith(released('debug: true')), {
      initializationOptions: { isTrusted: true, settings },
    });
    try {
      await server.open(name, faulty);
      await server.diagnostics(name, (all) => all.some(({ message }) => message.includes('Nodeport')));
      await server.change(name, helmRelease('image: { pullPolicy: always }'));
      await server.diagnostics(name, (all) => all.length === 1 && all[0].message.includes('always'));
    } finally {
      server.stop();
    }
  });
});
