// Plants neighbours around the fault of each rule's example, fixes it, and looks for them again with the `yaml` package.
import assert from 'node:assert/strict';
import { parseAllDocuments, visit } from 'yaml';
import { outputOfBuild } from '../../server/src/deploy/units/builds';
import { buildIn, deploymentsUsing } from '../../server/src/deploy/units/deployments';
import { allRules } from '../../server/src/rules';
import { fixed } from '../support/fixing';
import { configMap } from '../support/manifests';
import { withCertificates } from '../support/pki';
import { dice } from '../support/random';
import { dedent, ROOT, workspaceOf } from '../support/workspace';

const ROUNDS = Number(process.env['FIX_ROUNDS'] ?? 5);
const MARKS = /[«»]/g;
const KEY = /^( *(?:- )*)[\w«][\w./«»-]*:(?= |$)/;
const NEIGHBOUR = configMap('neighbour', 'kept: planted-object');
const SOPS = 'sops:\n  mac: ENC[AES256_GCM,data:AAAA,iv:AAAA,tag:AAAA,type:str]\n';

const documentsOf = (text) =>
  parseAllDocuments(text.replace(MARKS, ''), { version: '1.1', uniqueKeys: false, logLevel: 'error' });
const dataOf = (text) => documentsOf(text).map((document) => document.toJS());
const isSound = (text) => {
  try {
    dataOf(text);
    return documentsOf(text).every(({ errors }) => errors.length === 0);
  } catch {
    // An alias has lost its anchor.
    return false;
  }
};
const isManifest = (text) => /^kind:/m.test(text);

/** Each takes the lines of a file, the index of one near the fault, and a text that must be found again. */
const PLANTERS = {
  'a comment above': (lines, at, planted) => lines.toSpliced(at, 0, `${/^ */.exec(lines[at])![0]}# ${planted}-comment`),
  'a comment behind': (lines, at, planted) =>
    lines[at].includes('#') ? lines : lines.with(at, `${lines[at]} # ${planted}-comment`),
  'a key beside': (lines, at, planted) => {
    const indent = KEY.exec(lines[at])?.[1];
    return indent === undefined
      ? lines
      : lines.toSpliced(
          at,
          1,
          `${indent}${planted}-key: ${planted}Base64Ok`,
          ' '.repeat(indent.length) + lines[at].slice(indent.length),
        );
  },
  'the line twice': (lines, at) => (/^ *[\w«][^ ]*: \S/.test(lines[at]) ? lines.toSpliced(at, 0, lines[at]) : lines),
  'an anchor that is used again': (lines, at, planted) => {
    const end = lines.findIndex((line, index) => index > at && line === '---');
    return KEY.test(lines[at])
      ? lines
          .with(at, lines[at].replace(KEY, `$& &${planted}`))
          .toSpliced(end < 0 ? lines.length : end, 0, `${planted}-alias: *${planted}`)
      : lines;
  },
};

function withNeighbours(marked, isYaml, random) {
  let lines = marked.trimEnd().split('\n');
  for (let count = 1 + random.below(3); count > 0; count--) {
    const fault = random.pick([...lines.keys()].filter((index) => lines[index].includes('«')));
    const at = Math.max(0, Math.min(lines.length - 1, fault + random.pick([0, 0, 0, -1, 1, 2])));
    const plant = isYaml ? random.pick(Object.values(PLANTERS)) : PLANTERS['a comment above'];
    const planted = plant(lines, at, `planted${count}`);
    const isInScalar = () =>
      /planted\d-comment|planted\d-key: |&planted/.test(JSON.stringify(dataOf(planted.join('\n'))));
    if (!isYaml || (isSound(planted.join('\n')) && !isInScalar())) lines = planted;
  }
  const text = `${lines.join('\n')}\n`.replace(MARKS, '');
  const whole = isManifest(text)
    ? random.pick([text, `${NEIGHBOUR}---\n${text}`, `${text}---\n${NEIGHBOUR}`, NEIGHBOUR + text])
    : text;
  return random.chance(0.2) ? whole.replaceAll('\n', '\r\n') : whole;
}

/** What the planted aliases and the planted object hold, by key. */
function plantedValues(text) {
  const values = {};
  for (const document of documentsOf(text)) {
    visit(document, {
      Pair(_, { key, value }) {
        if (/^planted\d-alias$|^kept$/.test(String(key)))
          values[String(key)] = (value as { toJS(of): unknown }).toJS(document);
      },
    });
  }
  return values;
}

const missing = (before, after) =>
  (before.match(/planted\d?(-comment|Base64Ok|-object)/g) ?? []).filter((text) => !after.includes(text));

/** An overlay whose patch finds the example's first object by its API version, and one that has no patch. */
function withOverlays(files, name) {
  const { apiVersion, kind } = dataOf(files[name])[0];
  const [version, group = ''] = apiVersion.split('/').reverse();
  const patch = '[{"op": "add", "path": "/metadata/generateName", "value": "planted-patch"}]';
  return {
    ...Object.fromEntries(Object.entries(files).map(([file, text]) => [`base/${file}`, text])),
    'base/kustomization.yaml': `resources: [${name}]\n`,
    'dev/kustomization.yaml': 'resources: [../base]\n',
    'prod/kustomization.yaml': JSON.stringify({
      resources: ['../base'],
      patches: [{ target: { group, version, kind }, patch }],
    }),
  };
}

function isPatched(files) {
  const { db } = workspaceOf(files);
  const [prod] = deploymentsUsing(db, `${ROOT}/prod/kustomization.yaml`);
  const { members } = db.get(outputOfBuild, buildIn(prod!));
  return [...members.values()].some(({ resource }) => JSON.stringify(resource.root).includes('planted-patch'));
}

describe('fixing the examples of all rules', () => {
  let changedFiles = 0;
  for (const { id, example } of allRules.filter((rule) => rule.fixes)) {
    const name = Object.keys(example.files).find((file) => example.files[file]!.includes('«'));
    if (name === undefined) continue;
    it(`${id} leaves the neighbours of its fault as they are`, () => {
      const marked = example.certificates
        ? withCertificates(example.files, example.certificates)
        : Object.fromEntries(Object.entries(example.files).map(([file, text]) => [file, dedent(text)]));
      const plain = Object.fromEntries(
        Object.entries<string>(marked).map(([file, text]) => [file, text.replace(MARKS, '')]),
      );
      const options = { settings: { kubernetesVersion: '1.34', ...example.settings } };
      const isYaml = /\.ya?ml$/.test(name) && isSound(plain[name]);

      for (let seed = 0; seed < ROUNDS; seed++) {
        const before = withNeighbours(marked[name], isYaml, dice(seed * 1000 + marked[name].length));
        const [safely, fully] = [false, true].map(
          (unsafe) => fixed({ ...plain, [name]: before }, unsafe, options)[name]!,
        );
        const story = (after) => `seed ${seed}:\n${before}\nbecame\n${after}`;
        for (const after of [safely, fully]) {
          assert.deepEqual(missing(before, after), [], story(after));
          assert.ok(!isYaml || isSound(after), story(after));
          assert.equal(/(?<!\r)\n/.test(after!), /(?<!\r)\n/.test(before), story(after));
        }
        if (isYaml) assert.deepEqual(plantedValues(safely), plantedValues(before), story(safely));
        if (fully !== before) changedFiles++;
      }

      if (!isYaml) return;
      const sealed = `${plain[name]!.trimEnd()}\n${SOPS}`;
      assert.equal(fixed({ ...plain, [name]: sealed }, true, options)[name], sealed);
      if (!dataOf(plain[name])[0]?.apiVersion) return;
      const layered = withOverlays(plain, name);
      assert.equal(isPatched(fixed(layered, false, options)), isPatched(layered));
    });
  }

  it('changed enough files to mean something', () => assert.ok(changedFiles > 50 * ROUNDS, `only ${changedFiles}`));
});
