// Generated inventories must give the groups and host variables that `ansible-inventory --list` prints.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { environmentWith, program } from '../../scripts/lib/programs';
import { inventoriesOf } from '../../server/src/ansible/inventory/inventory';
import { cohortsOf, effectiveFields } from '../../server/src/ansible/variables/precedence';
import { folderWith } from '../support/cli';
import { dice } from '../support/random';
import { ROOT, workspaceOf } from '../support/workspace';

const INVENTORIES = 30;
const YAML_VALUES = [
  '1.30',
  '1.30.4',
  'yes',
  'no',
  'on',
  'Off',
  'y',
  'n',
  'TRUE',
  'tRUE',
  '0644',
  '0648',
  '22:30',
  '22:61',
  '1:2:3.5',
  '1_000',
  '1e3',
  '1.5e+3',
  '1.5e3',
  '0o644',
  '0x1F',
  '0b101',
  '-12',
  '+7',
  '.5',
  '-.5',
  '1.',
  '~',
  'null',
  '',
  '"1.30"',
  "'no'",
  '[1, a, "2"]',
  '{a: 1}',
  '{b: [on]}',
  '!!str 5',
  'a b # c',
  '"{{ other }}"',
];
const VARS_VALUES = [
  'True',
  'False',
  'true',
  'None',
  '1.30',
  '"1.30"',
  "'x y'",
  '["a", true]',
  '["a", True]',
  'a b # c',
  '5 # c',
  '5 ; c',
  '"q" # c',
  '010',
  '00',
  '0x1f',
  '0o17',
  '1_000',
  '1e3',
  '.5',
  '-3',
  '+ 4',
  '1.2.3',
  '1,2',
  '(1)',
  '(1,)',
  '[]',
  '[1, [2, None],]',
  '{"a": 1, "b": {"c": 2.5}}',
  '"a" \'b\'',
  '"a\\tb"',
  'r"a\\tb"',
  '',
  'x=y',
  '{{ other }}',
  '"open',
];
const HOST_LINE_VALUES = [
  'True',
  'true',
  '1.30',
  '"1.30"',
  '"\'1.30\'"',
  '[1,2]',
  '"[1, 2]"',
  '\'["a", "b"]\'',
  '["a","b"]',
  '"a b"',
  'a\\ b',
  '"a\\"b"',
  'ab#cd',
  '"ab#cd"',
  '"5 # c"',
  '',
  '""',
  'x=y',
  '"{\'k\': None}"',
  '010',
  '10.0.0.1',
  '-1',
  '{{other}}',
];
const PATTERNS = [
  'w[08:10]',
  'x[a:c]',
  'y[1:5:2]',
  'z[:1].example.com',
  'p[1:2]q[a:b]:2200',
  'db:2222',
  'db',
  'web1',
  'w09',
  '10.0.0.[1:2]',
  '[fd00::1]:22',
  'fd00::2',
  'node.example.com',
];
const HOSTS = ['w08', 'w09', 'xa', 'y3', 'db', 'web1', '10.0.0.1', 'node.example.com'];
const GROUPS = ['alpha', 'Beta', 'gamma', 'delta', 'kube_node', 'zeta'];
const NAMES = ['a', 'b', 'c', 'd', 'e', 'f'];
const VARS_FILES = [
  '',
  '.yml',
  '.yaml',
  '/main.yml',
  '/10.yaml',
  '/sub/z.yml',
  '/plain',
  '/.hidden.yml',
  '/old.yml~',
  '/notes.txt',
  '/dir.d/x.yml',
];

/** Each kind of file that Ansible gives up on. */
const BROKEN = [
  ['hosts.ini', '[web]\nweb1 stray\n'],
  ['hosts.ini', '[web]\nweb1 a = b\n'],
  ['hosts.ini', '[web]\nweb1\n[a:children]\nwbe\n'],
  ['hosts.ini', '[web]\nweb1\n[db:vars]\na=1\n'],
  ['hosts.ini', '[web]\nw[01:100]\n'],
  ['hosts.ini', 'all:\n  hosts:\n    web1:\n'],
  ['hosts.ini', '[web]\nweb1 a="b\n'],
  ['hosts.ini', '[web:child]\nweb1\n[db]\ndb1\n'],
  ['hosts.ini', '[web]\nweb1\n[web:children]\ndb\n[db:children]\nweb\n'],
  ['hosts.ini', '[web]\nweb1\n[web:vars]\na: 1\n'],
  ['hosts.yml', 'all:\n  hosts:\n    - web1\n'],
  ['hosts.yml', 'all:\n  hosts:\n    web1: 10.0.0.1\n'],
  ['hosts.yml', 'all:\n  children:\n    web: [web1]\n'],
  ['group_vars/all.yml', 'a: {{ b }}\n'],
  ['group_vars/all.yml', 'a: 1\n---\n'],
  ['group_vars/all.yml', '- a\n'],
  ['group_vars/all.yml', 'a=1\n'],
];

function ansibleInventory(files, source) {
  const folder = folderWith(files);
  const env = {
    ...environmentWith('ansible'),
    HOME: folder,
    ANSIBLE_INVENTORY_UNPARSED_FAILED: 'true',
    LC_ALL: 'C.UTF-8',
  };
  return spawnSync(program('ansible', 'ansible-inventory'), ['-i', join(folder, source), '--list'], {
    cwd: folder,
    env,
    encoding: 'utf8',
  });
}

function generate(seed) {
  const { below, chance, pick } = dice(seed);
  const some = (items, most) => [...new Set(Array.from({ length: below(most + 1) }, () => pick(items)))];
  const variables = (values) => some(NAMES, 4).map((name) => [name, pick(values)]);
  const groups = GROUPS.map((name, index) => ({
    name,
    hosts: some(PATTERNS, 3),
    children: some(GROUPS.slice(index + 1), 2).filter(Boolean),
    priority: chance(0.3) ? below(4) : undefined,
  }));
  const withPriority = (values, priority) => [
    ...variables(values),
    ...(priority === undefined ? [] : [['ansible_group_priority', priority]]),
  ];
  const all = [{ name: 'all', hosts: ['solo', ...some(PATTERNS, 2)], children: [], priority: undefined }, ...groups];
  const mapping = (pairs, indent) => pairs.map(([name, value]) => `${indent}${name}: ${value}\n`).join('');
  const ini = ({ name, hosts, children, priority }) => [
    `[${name}]\n${hosts
      .map(
        (host) =>
          `${host} ${variables(HOST_LINE_VALUES)
            .map((pair) => pair.join('='))
            .join(' ')} # a comment\n`,
      )
      .join('')}`,
    `[${name}:children]\n${children.map((child) => `${child} # a comment\n`).join('')}`,
    `[${name}:vars]\n${withPriority(VARS_VALUES, priority)
      .map((pair) => `${pair.join(pick(['=', ' = ']))}\n`)
      .join('')}`,
  ];
  const yaml = ({ name, hosts, children, priority }) =>
    [
      `${name}:\n  hosts:\n${hosts.map((host) => `    "${host}":\n${mapping(variables(YAML_VALUES), '      ')}`).join('')}`,
      `  children:\n${children.map((child) => `    ${child}:\n`).join('')}`,
      `  vars:\n${mapping(withPriority(YAML_VALUES, priority), '    ')}`,
    ].join('');
  const source = seed % 3 === 0 ? 'hosts.yml' : 'hosts.ini';
  const sections = all
    .flatMap(ini)
    .map((text) => [below(100), text] as const)
    .sort(([a], [b]) => a - b);
  const files = {
    [source]: source === 'hosts.yml' ? all.map(yaml).join('') : `loose\n${sections.map(([, text]) => text).join('')}`,
  };
  for (const owner of [
    ...['all', 'ungrouped', ...GROUPS].map((name) => `group_vars/${name}`),
    ...HOSTS.map((name) => `host_vars/${name}`),
  ]) {
    const endings = some(VARS_FILES, owner.startsWith('host') ? 1 : 3);
    const hasFolder = endings.some((ending) => ending.startsWith('/'));
    for (const ending of endings)
      if (ending !== '' || !hasFolder) files[owner + ending] = `---\n${mapping(variables(YAML_VALUES), '')}`;
  }
  return { files, source };
}

function ourView(files, source) {
  const { db } = workspaceOf(files);
  const [inventory] = inventoriesOf(db, `${ROOT}/${source}`);
  const members = cohortsOf(db, inventory!).flatMap((cohort) =>
    cohort.members.map(({ host, layers }) => ({ host, layers: [...cohort.layers, ...layers] })),
  );
  return Object.fromEntries(
    members.map(({ host, layers }) => [
      host.name,
      {
        groups: [...inventory!.tree.groupsOf(host)].sort(),
        variables: JSON.parse(JSON.stringify(Object.fromEntries(effectiveFields(layers)))),
      },
    ]),
  );
}

function ansiblesView({ _meta: { hostvars }, ...groups }) {
  const hostsOf = (name) => [...(groups[name]?.hosts ?? []), ...(groups[name]?.children ?? []).flatMap(hostsOf)];
  return Object.fromEntries(
    hostsOf('all').map((host) => [
      host,
      {
        groups: Object.keys(groups)
          .filter((name) => hostsOf(name).includes(host))
          .sort(),
        variables: hostvars[host] ?? {},
      },
    ]),
  );
}

describe('against ansible-inventory', () => {
  for (let seed = 0; seed < INVENTORIES; seed++) {
    it(`finds the same groups and host variables in inventory ${seed}`, () => {
      const { files, source } = generate(seed);
      const { status, stdout, stderr } = ansibleInventory(files, source);
      assert.equal(status, 0, stderr);
      assert.deepEqual(ourView(files, source), ansiblesView(JSON.parse(stdout)));
    });
  }

  for (const [name, text] of BROKEN) {
    it(`reports an error where Ansible gives up: ${JSON.stringify(text)}`, () => {
      const source = name!.startsWith('hosts') ? name! : 'hosts.ini';
      const files = { [source]: '[web]\nweb1\n', [name!]: text };
      assert.notEqual(ansibleInventory(files, source).status, 0);
      assert.ok(
        workspaceOf(files)
          .allFindings()
          .some(({ severity, rule }) => severity === 'error' && rule.startsWith('ansible/')),
      );
    });
  }
});
