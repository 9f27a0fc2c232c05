// On generated projects, the verdicts on undefined and ill-shaped variables must be those of ansible-playbook.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { environmentWith, program } from '../../scripts/lib/programs';
import { allPlayRuns } from '../../server/src/ansible/playbooks/playbook-run';
import { folderWith } from '../support/cli';
import { dice } from '../support/random';
import { workspaceOf } from '../support/workspace';

const PROJECTS = Number(process.env.PROJECTS ?? 8);
const HOSTS = { web1: 'web', web2: 'web', db1: 'db', db2: 'db', cache1: 'cache', cache2: 'cache' };
const PLAYS = 3;

/** By the first letter of a name: its sound values, and those that make a reader fail. */
const KINDS = {
  t: { sound: ['a-b', '"c-d"'], wrong: ['[a, b]', '{a: b}'] },
  l: { sound: ['[{name: a}, {name: b, size: 1}]', '[]'], wrong: ['[{size: 1}]', '[a]', '7', '~'] },
  m: { sound: ['{host: a, port: 1}'], wrong: ['{port: 1}', '[a]', 'a'] },
  f: { sound: ['true', 'false'], wrong: [] },
};

function projectOf(seed) {
  const { chance, pick, below } = dice(seed);
  const files = {
    'hosts.ini': `${Object.entries(HOSTS)
      .map(([host, group]) => `[${group}]\n${host}\n`)
      .join('')}[stateful:children]\ndb\ncache\n[all:vars]\nansible_connection=local\n`,
    'site.yml': '',
  };
  const add = (path, text) => (files[path] = (files[path] ?? '') + text);
  for (let play = 0; play < PLAYS; play++) {
    const name = (letter) => `${letter}${play}_${below(2)}`;
    const value = (variable) => {
      const { sound, wrong } = KINDS[variable[0]];
      if (variable.endsWith('_1') && chance(0.2)) return `"{{ ${variable.slice(0, -1)}0 }}"`;
      return pick(wrong.length > 0 && chance(0.12) ? wrong : sound);
    };
    const some = (share) =>
      Object.keys(KINDS)
        .flatMap((letter) => [0, 1].map((i) => `${letter}${play}_${i}`))
        .filter(() => chance(share));
    const variables = (share, indent = '') =>
      some(share)
        .map((each) => `${indent}${each}: ${value(each)}\n`)
        .join('');
    const inline = (share) =>
      `{${some(share)
        .map((each) => `${each}: ${value(each)}`)
        .join(', ')}}`;
    const role = `roles/r${play}`;
    for (const [path, share] of Object.entries({
      'group_vars/all.yml': 0.35,
      'group_vars/web.yml': 0.5,
      'group_vars/stateful.yml': 0.4,
      'group_vars/db/main.yml': 0.3,
      'host_vars/web2.yml': 0.2,
      'host_vars/cache1.yml': 0.2,
      [`${role}/defaults/main.yml`]: 0.25,
      [`${role}/vars/main.yml`]: 0.05,
      [`${role}/vars/more.yml`]: 0.2,
      [`vars/play${play}.yml`]: 0.08,
    }))
      add(path, `${files[path] ? '' : `unused_${below(1000)}: 1\n`}${variables(share)}`);

    const condition = () =>
      pick([
        () => name('f'),
        () => `not ${name('f')}`,
        () => `${name('f')} | default(false) | bool`,
        () => `${name(pick(['t', 'l']))} is defined`,
        () => `'${pick(['web', 'db', 'stateful'])}' in group_names`,
        () => `inventory_hostname != '${pick(Object.keys(HOSTS))}'`,
        () => `${name('f')} is defined and ${name('f')}`,
      ])();
    const text = () =>
      pick([
        () => `{{ ${name('t')} }}`,
        () => `{{ ${name('t')}.split('-') }}`,
        () => `{{ ${name('t')} | default(${name('t')}) }}`,
        () => `{{ ${name('m')}.host }}:{{ ${name('m')}['port'] }}`,
        () => `{{ ${name('m')} | dict2items | length }}`,
        () => `{{ ${name('t')} if ${condition()} else 'none' }}`,
        () =>
          `{% for each in ${name('l')} %}{{ each.name }}{% if each.size is defined %}{{ each.size }}{% endif %}{% endfor %}`,
        () => `{% if ${condition()} %}{{ ${name('m')}.host }}{% else %}{{ ${name('t')} }}{% endif %}`,
      ])();
    const when = () => (chance(0.45) ? `, when: "${condition()}"` : '');
    let count = 0;
    const task = () =>
      pick([
        () => `{debug: {msg: "is ${text()}"}${when()}}`,
        () => `{debug: {msg: "is ${text()}"}, vars: ${inline(0.2)}${when()}}`,
        () => `{debug: {msg: "{{ item.name }}"}, loop: "{{ ${name('l')} }}"}`,
        () => `{set_fact: {${name('t')}: x-y}${when()}}`,
        () => `{include_vars: more.yml${when()}}`,
        () => `{block: [{debug: {msg: "is ${text()}"}}]${when()}}`,
        () => {
          const file = `part${count++}.yml`;
          add(`${role}/tasks/${file}`, `- {debug: {msg: "is ${text()}"}}\n`);
          return `{${pick(['include_tasks', 'import_tasks'])}: ${file}, vars: ${inline(0.2)}${when()}}`;
        },
        () => {
          const file = `file${count++}.j2`;
          add(`${role}/templates/${file}`, `${text()}\n`);
          return `{template: {src: ${file}, dest: "{{ playbook_dir }}/out"}, check_mode: true${when()}}`;
        },
      ])();
    add(`${role}/tasks/main.yml`, [task(), task()].map((each) => `- ${each}\n`).join(''));
    add(
      'site.yml',
      `- hosts: ${pick(['all', 'all', 'web:db', 'all:!cache2', 'stateful', '"*1"'])}\n  gather_facts: false\n  vars: ${inline(0.05)}\n  vars_files: [vars/play${play}.yml]\n  roles: [{role: r${play}, vars: ${inline(0.05)}}]\n`,
    );
  }
  return files;
}

/** The hosts on which each play fails. A host that has failed is left out of later plays, so each runs by itself. */
function realFailures(files) {
  const plays = files['site.yml'].split(/^(?=- hosts)/m);
  const cwd = folderWith({ ...files, ...Object.fromEntries(plays.map((play, i) => [`play${i}.yml`, play])) });
  return plays.map((_play, i) => {
    const env = {
      ...environmentWith('ansible'),
      LC_ALL: 'C.UTF-8',
      ANSIBLE_PYTHON_INTERPRETER: program('ansible', 'python'),
      ANSIBLE_PIPELINING: 'true',
      ANSIBLE_HOME: cwd,
      ANSIBLE_REMOTE_TMP: `${cwd}/tmp`,
    };
    const { stdout, stderr } = spawnSync(program('ansible', 'ansible-playbook'), ['-i', 'hosts.ini', `play${i}.yml`], {
      cwd,
      env,
      encoding: 'utf8',
    });
    assert.match(stdout, /PLAY RECAP/, stderr);
    return [...stdout.matchAll(/^(\w+) +: ok=.* failed=[1-9]/gm)].map(([, host]) => host).sort();
  });
}

function predictedFailures(files) {
  const runs = allPlayRuns(workspaceOf(files).db);
  return [...new Set(runs.map(({ play }) => play))].map((play) =>
    runs.flatMap((run) => (run.play === play && run.faults.length > 0 ? run.hosts : [])).sort(),
  );
}

describe('plays, beside ansible-playbook', () => {
  let failures = 0;
  for (let seed = 0; seed < PROJECTS; seed++) {
    it(`fail on the same hosts in project ${seed}`, () => {
      const files = projectOf(seed);
      const real = realFailures(files);
      failures += real.flat().length;
      assert.deepEqual(predictedFailures(files), real, JSON.stringify(files, undefined, 1).replaceAll('\\n', '\n'));
    });
  }
  it('fail on some hosts and pass on others', () =>
    assert.ok(failures > PROJECTS && failures < PROJECTS * PLAYS * 4, `${failures}`));
});
