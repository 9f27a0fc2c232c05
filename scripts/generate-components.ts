// Writes server/data/components.json: the flags, feature gates and admission plugins of each release.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { COMPONENTS, type Section, type State } from '../server/src/kubernetes/components/table-format';
import { ANNOUNCED, HIDDEN_FLAGS, REMOVED_EARLIER, type Changes } from './components/announced';
import { gatesInMetrics, helpOf, stateOfGate, takesFlag } from './components/ask';
import { SERVER_RELEASES, type ServerRelease } from './lib/api-server';
import { ROOT } from './lib/programs';

type Names = Record<Section, Map<string, State>>;

const SECTIONS: readonly Section[] = [...COMPONENTS, 'gates', 'plugins'];

const wordsOf = (text = '') => text.split(/\s+/).filter(Boolean);
const present = (names: readonly string[]) => new Map(names.map((name): [string, State] => [name, 'y']));
const bySection = <Value>(valueOf: (section: Section) => Value) =>
  Object.fromEntries(SECTIONS.map((section) => [section, valueOf(section)])) as Record<Section, Value>;

async function measure(release: ServerRelease, before: Names | undefined): Promise<Names> {
  const names = bySection(() => new Map<string, State>());
  for (const component of COMPONENTS) {
    const { flags, gates, plugins } = helpOf(release, component);
    const candidates = before
      ? [...before[component].keys()]
      : [...wordsOf(HIDDEN_FLAGS[component]), ...wordsOf(REMOVED_EARLIER[component])];
    const hidden = candidates.filter((flag) => !flags.includes(flag) && takesFlag(release, component, flag));
    names[component] = present([...flags, ...hidden]);
    for (const gate of gates) names.gates.set(gate, 'y');
    for (const plugin of plugins) names.plugins.set(plugin, 'y');
  }
  for (const [gate, isOn] of await gatesInMetrics(release))
    if (!names.gates.has(gate)) names.gates.set(gate, stateOfGate(release, gate, !isOn));
  console.log(release, JSON.stringify(bySection((section) => names[section].size)));
  return names;
}

function withChanges(before: Names, changes: Partial<Record<Section, Changes>>): Names {
  return bySection((section) => {
    const { added, removed, lockedOn, lockedOff } = changes[section] ?? {};
    const names = new Map([...before[section], ...present(wordsOf(added))]);
    for (const name of wordsOf(lockedOn)) names.set(name, 'T');
    for (const name of wordsOf(lockedOff)) names.set(name, 'F');
    for (const name of wordsOf(removed)) names.delete(name);
    return names;
  });
}

async function generate(): Promise<void> {
  const all: Names[] = [];
  for (const release of SERVER_RELEASES) all.push(await measure(release, all.at(-1)));
  for (const changes of Object.values(ANNOUNCED)) all.push(withChanges(all.at(-1)!, changes));
  const sections = bySection((section) => {
    const known = [...wordsOf(REMOVED_EARLIER[section]), ...all.flatMap((names) => [...names[section].keys()])];
    const rowOf = (name: string) => all.map((names) => names[section].get(name) ?? '-').join('');
    return Object.fromEntries(known.sort().map((name) => [name, rowOf(name)]));
  });
  const table = {
    releases: [...SERVER_RELEASES, ...Object.keys(ANNOUNCED)],
    lastRun: SERVER_RELEASES.at(-1),
    sections,
  };
  writeFileSync(join(ROOT, 'server/data/components.json'), `${JSON.stringify(table, null, 1)}\n`);
}

void generate();
