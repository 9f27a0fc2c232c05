// Finds the flags, feature gates and admission plugins that one release does not take.
import { componentTable, historyOf, namesIn } from '../../kubernetes/components/table';
import { COMPONENTS, type Section, type State } from '../../kubernetes/components/table-format';
import type { Severity } from '../../project/settings';
import { replaceSpan } from '../../text/edit/edits';
import type { Span } from '../../text/source';
import { quote } from '../../text/wording';
import { closest } from '../../util/similar';
import { compareVersions } from '../../values/versions';
import { unsafeFix, type Details } from '../rule';
import type { ComponentSetting } from './settings';

export interface ComponentFault extends Details {
  readonly at: Span;
  readonly message: string;
  readonly section: Section;
}

/** How well the release is known: its programs were run, its changes were announced, or it is none of ours. */
type Basis = 'run' | 'announced' | 'newer' | 'assumed';
/** `longRemoved`: before the table's first release, or from programs that were run where the wanted ones were not. */
type Cause = 'longRemoved' | 'removed' | 'notYetAdded' | 'misspelt' | 'unknown';

const SEVERITY: Record<Cause, Record<Basis, Severity>> = {
  longRemoved: { run: 'error', announced: 'error', newer: 'warning', assumed: 'warning' },
  removed: { run: 'error', announced: 'warning', newer: 'warning', assumed: 'info' },
  notYetAdded: { run: 'error', announced: 'info', newer: 'info', assumed: 'info' },
  misspelt: { run: 'error', announced: 'warning', newer: 'info', assumed: 'warning' },
  unknown: { run: 'error', announced: 'info', newer: 'info', assumed: 'info' },
};

const WORDS = {
  flag: { noun: 'flag', error: 'unknown flag' },
  gates: { noun: 'feature gate', error: 'unrecognized feature gate' },
  plugins: { noun: 'admission plugin', error: 'plugin is unknown' },
};

const TRUE = /^(1|t|T|true|TRUE|True)$/;
const FALSE = /^(0|f|F|false|FALSE|False)$/;

interface Target {
  /** The release of the table that stands for the wanted one. */
  readonly release: string;
  readonly index: number;
  readonly basis: Basis;
}

export const isTooOld = (release: string | undefined): boolean =>
  release !== undefined && compareVersions(release, componentTable().releases[0]!) < 0;

export function faultsOf(settings: readonly ComponentSetting[], wanted: string | undefined): ComponentFault[] {
  if (settings.length === 0 || isTooOld(wanted)) return [];
  const target = targetFor(wanted);
  return settings.flatMap((setting) => {
    const fault = faultOf(setting, target) ?? overlapFault(setting, settings);
    return fault ? { ...fault, at: setting.at, section: setting.section } : [];
  });
}

function targetFor(wanted: string | undefined): Target {
  const { releases, lastRun } = componentTable();
  const index = releases.indexOf(wanted ?? '');
  if (index < 0) return { release: releases.at(-1)!, index: releases.length - 1, basis: wanted ? 'newer' : 'assumed' };
  return { release: wanted!, index, basis: index <= releases.indexOf(lastRun) ? 'run' : 'announced' };
}

type Fault = Details & { readonly message: string };

function faultOf(setting: ComponentSetting, target: Target): Fault | undefined {
  const history = historyOf(setting.section, setting.name);
  if (!history) return unknownNameFault(setting, target);
  if (history[target.index] === '-') return otherReleaseFault(setting, history, target);
  return setting.section === 'gates' ? gateFault(setting, history, target) : undefined;
}

const adviceFor = ({ basis }: Target) => (basis === 'assumed' ? ' Set kubernetesVersion to be sure.' : '');

/** How messages speak of a setting, and of others of its section. */
function wordsFor({ section, component }: ComponentSetting) {
  const words = section === 'gates' || section === 'plugins' ? WORDS[section] : WORDS.flag;
  const shown = (name: string) => quote(words === WORDS.flag ? `--${name}` : name);
  return { ...words, component: component ?? 'Kubernetes', shown };
}

/** For a name that other releases have. */
function otherReleaseFault(setting: ComponentSetting, history: State[], target: Target): Fault {
  const { releases, lastRun } = componentTable();
  const { noun, error, component, shown } = wordsFor(setting);
  const subject = `The ${noun} ${shown(setting.name)}`;
  const next = history.findIndex((state, index) => state !== '-' && index > target.index);
  if (next >= 0) {
    const message = `${subject} came with ${releases[next]}, so ${component} ${target.release} lacks it (${error}).`;
    return { message, severity: SEVERITY.notYetAdded[target.basis] };
  }
  const last = history.findLastIndex((state) => state !== '-');
  const when = last < 0 ? `${releases[0]} or earlier` : releases[last + 1];
  const advice = last < 0 ? '' : adviceFor(target);
  // That a program has dropped a name is certain for every later release of the table too.
  const isCertain = last < 0 || (last < releases.indexOf(lastRun) && target.basis === 'announced');
  return {
    message: `${subject} was removed in ${when}, and ${component} does not start with it (${error}).${advice}`,
    severity: SEVERITY[isCertain ? 'longRemoved' : 'removed'][target.basis],
    fix: unsafeFix(`Remove ${setting.name}`, setting.removal()),
  };
}

/** For a name that no release is known to have had. */
function unknownNameFault(setting: ComponentSetting, { release, index, basis }: Target): Fault {
  const { section, name, at } = setting;
  const { noun, error, component, shown } = wordsFor(setting);
  const fact = `${component} ${basis === 'run' ? `${release} has no` : 'has no known'} ${noun} ${shown(name)} (${error}).`;
  const meant = closest(name, namesIn(section, release));
  if (meant) {
    const edits = at.end - at.start === name.length ? replaceSpan(at, meant) : undefined;
    const fix = unsafeFix(`Change to ${meant}`, edits);
    return { message: `${fact} Did you mean ${shown(meant)}?`, severity: SEVERITY.misspelt[basis], fix };
  }
  const isFlag = section === component;
  const owner = isFlag && COMPONENTS.find((other) => historyOf(other, name)?.[index] === 'y');
  if (owner) return { message: `${fact} It is a flag of ${owner}.`, severity: SEVERITY.misspelt[basis] };
  const severity = SEVERITY.unknown[basis];
  // A program may have hidden flags that the table lacks.
  if (basis === 'run') return { message: fact, severity, uncertain: isFlag };
  return { message: `${fact} A release after ${componentTable().lastRun} may have it.`, severity };
}

function gateFault(setting: ComponentSetting, history: State[], target: Target): Fault | undefined {
  const { name, value, lacksValue } = setting;
  if (lacksValue) return { message: `The feature gate ${name} needs "=true" or "=false" (missing bool value).` };
  if (value === undefined) return undefined;
  if (!TRUE.test(value) && !FALSE.test(value))
    return { message: `The feature gate ${name} takes true or false, not ${quote(value)} (invalid value).` };
  const state = history[target.index]!;
  if (state !== (TRUE.test(value) ? 'F' : 'T')) return undefined;
  const first = history.indexOf(state);
  const since = first === 0 ? '' : ` since ${componentTable().releases[first]}`;
  return {
    message: `The feature gate ${name} is locked to ${state === 'T'}${since} (cannot set feature gate).${adviceFor(target)}`,
    severity: SEVERITY.removed[target.basis],
    fix: unsafeFix(`Remove ${name}`, setting.removal()),
  };
}

function overlapFault({ section, name, value }: ComponentSetting, all: readonly ComponentSetting[]): Fault | undefined {
  if (section !== 'plugins' || value !== 'disable') return undefined;
  const enabled = all.find((other) => other.section === section && other.name === name && other.value === 'enable');
  if (!enabled) return undefined;
  return {
    message: `The admission plugin ${name} is both enabled and disabled, so kube-apiserver does not start (overlapped).`,
    related: [{ at: enabled.at, message: 'It is enabled here.' }],
  };
}
