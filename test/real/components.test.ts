// Holds the table of components, and the rules on kube-apiserver's own files, against the real programs.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { helpOf, stateOfGate, takesFlag } from '../../scripts/components/ask';
import { startApiServer } from '../../scripts/lib/api-server';
import { componentTable, namesIn } from '../../server/src/kubernetes/components/table';
import { COMPONENTS } from '../../server/src/kubernetes/components/table-format';
import { AUDIT_FILES, ENCRYPTION_FILES } from '../rules/component/config-files';
import { folderWith, kubeproof } from '../support/cli';
import { findingsOf } from '../support/rule-tester';
import { dedent } from '../support/workspace';

const { releases, sections } = componentTable();
const everyFourth = (names) => names.filter((_, index) => index % 4 === 0);

describe('the table of components', () => {
  for (const release of ['1.30', '1.34'] as const) {
    const stateOf = (section, name) => sections[section][name][releases.indexOf(release)];

    it(`has the flags and admission plugins of ${release}`, () => {
      for (const component of COMPONENTS) {
        const { flags, gates, plugins } = helpOf(release, component);
        assert.ok(flags.length > 50 && gates.length > 50, component);
        assert.deepEqual(
          flags.filter((flag) => stateOf(component, flag) !== 'y'),
          [],
        );
        assert.deepEqual(
          gates.filter((gate) => stateOf('gates', gate) !== 'y'),
          [],
        );
        if (component === 'kube-apiserver') assert.deepEqual(namesIn('plugins', release), plugins.sort());
        const unlisted = Object.keys(sections[component]).filter(
          (flag) => !flags.includes(flag) && sections[component][flag].includes('y'),
        );
        const taken = unlisted.filter((flag) => takesFlag(release, component, flag));
        assert.deepEqual(
          taken,
          unlisted.filter((flag) => stateOf(component, flag) === 'y'),
          component,
        );
      }
    });

    it(`has the locked and the absent feature gates of ${release}`, () => {
      const names = Object.keys(sections.gates);
      const locked = names.filter((gate) => /[TF]/.test(stateOf('gates', gate)));
      const sample = [...locked, ...everyFourth(names.filter((gate) => stateOf('gates', gate) === '-'))];
      assert.ok(locked.length > 10);
      assert.deepEqual(
        sample.map((gate) => [gate, stateOfGate(release, gate, stateOf('gates', gate) === 'F')]),
        sample.map((gate) => [gate, stateOf('gates', gate)]),
      );
    });
  }
});

describe("kube-apiserver's own files", () => {
  for (const [flag, files] of [
    ['encryption-provider-config', ENCRYPTION_FILES],
    ['audit-policy-file', AUDIT_FILES],
  ] as const) {
    for (const [title, marked] of Object.entries(files)) {
      it(`--${flag} with ${title}`, async () => {
        const file = join(folderWith({ 'a.yaml': dedent(marked).replace(/[«»]/g, '') }), 'a.yaml');
        const starting = startApiServer('1.34', [`--${flag}=${file}`]);
        if (marked.includes('«')) await assert.rejects(starting, /error while parsing file|loading audit policy file/);
        else (await starting).stop();
      });
    }
  }
});

describe('a server with what later releases refuse', () => {
  let server;
  before(async () => {
    server = await startApiServer('1.34', [
      '--feature-gates=StrictIPCIDRValidation=true',
      '--runtime-config=storage.k8s.io/v1beta1=true',
    ]);
  });
  after(() => server?.stop());

  it('refuses the addresses that 1.36 is said to refuse', () => {
    const object = (apiVersion, kind, spec) =>
      `{apiVersion: ${apiVersion}, kind: ${kind}, metadata: {name: a}, spec: ${spec}}`;
    const service = (fields) => object('v1', 'Service', `{type: LoadBalancer, ports: [{port: 80}], ${fields}}`);
    const ranges = [
      '192.0.2.0/24',
      '192.0.2.5/24',
      '192.0.02.0/24',
      '192.0.2.0/024',
      '2001:DB8::/32',
      '2001:db8::1/32',
    ];
    const addresses = ['10.96.0.50', '10.96.0.050', '::ffff:10.96.0.50'];
    const texts = [
      ...ranges.flatMap((range) => [
        object(
          'networking.k8s.io/v1',
          'NetworkPolicy',
          `{podSelector: {}, egress: [{to: [{ipBlock: {cidr: "${range}"}}]}]}`,
        ),
        service(`loadBalancerSourceRanges: ["${range}"]`),
      ]),
      ...addresses.flatMap((address) => [
        service(`externalIPs: ["${address}"]`),
        service(`clusterIP: "${address}"`),
        object('v1', 'Pod', `{containers: [{name: a, image: a}], hostAliases: [{ip: "${address}"}]}`),
      ]),
    ].map((text) => `---\n${text}\n`);
    const hasError = (text) =>
      findingsOf({ 'a.yaml': text }, { settings: { kubernetesVersion: '1.36' } }).some(
        ({ severity }) => severity === 'error',
      );
    const isRefused = (text) =>
      server.kubectl(['create', '--dry-run=server', '--validate=false', '-f', '-'], text).status !== 0;
    assert.deepEqual(
      texts.filter((text) => hasError(text) !== isRefused(text)),
      [],
    );
  });

  it('lets "upgrade --cluster" tell who writes through a version that goes', async () => {
    for (const version of ['v1', 'v1beta1']) {
      const body = JSON.stringify({ metadata: { name: version }, driverName: 'example.com', parameters: { a: 'b' } });
      const path = `/apis/storage.k8s.io/${version}/volumeattributesclasses?fieldManager=deployer`;
      assert.equal((await server.call('POST', path, body)).status, 201);
    }
    const args = ['upgrade', '--cluster', '--kubeconfig', server.kubeconfig, '--to', '1.37', '--format', 'json'];
    const { steps } = JSON.parse(kubeproof(folderWith(), args).stdout);
    assert.deepEqual(
      steps.map(({ kubernetes, findings }) => [kubernetes, ...findings.map(({ place }) => place)]),
      [['1.34'], ['1.35'], ['1.36'], ['1.37', 'VolumeAttributesClass v1beta1']],
    );
  });
});
