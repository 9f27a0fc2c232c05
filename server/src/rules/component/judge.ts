// Holds settings against the table of one release.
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
type Cause = 'gone' | 'removed' | 'early' | 'slip' | 'unknown';

const SEVERITY: Record<Cause, Record<Basis, Severity>> = {
  gone: { run: 'error', announced: 'error', newer: 'warning', assumed: 'warning' },
  removed: { run: 'error', announced: 'warning', newer: 'warning', assumed: 'info' },
  early: { run: 'error', announced: 'info', newer: 'info', assumed: 'info' },
  slip: { run: 'error', announced: 'warning', newer: 'info', assumed: 'warning' },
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
    const history = historyOf(setting.section, setting.name);
    const fault =
      history && history[target.index] !== '-'
        ? (gateFault(setting, history, target) ?? overlapFault(setting, settings))
        : absenceFault(setting, history, target);
    return fault ? { ...fault, at: setting.at, section: setting.section } : [];
  });
}

function targetFor(wanted: string | undefined): Target {
  const { releases, lastRun } = componentTable();
  const index = releases.indexOf(wanted ?? '');
  if (index < 0) return { release: releases.at(-1)!, index: releases.length - 1, basis: wanted ? 'newer' : 'assumed' };
  return { release: wanted!, index, basis: index <= releases.indexOf(lastRun) ? 'run' : 'announced' };
}

type Verdict = Details & { readonly message: string };

const adviceFor = ({ basis }: Target) => (basis === 'assumed' ? ' Set kubernetesVersion to be sure.' : '');

function absenceFault(setting: ComponentSetting, history: State[] | undefined, target: Target): Verdict {
  const { releases, lastRun } = componentTable();
  const { section, name, component = 'Kubernetes', at } = setting;
  const isFlag = section === component;
  const { noun, error } = section === 'gates' || section === 'plugins' ? WORDS[section] : WORDS.flag;
  const shown = (word: string) => quote(isFlag ? `--${word}` : word);
  const verdict = (cause: Cause, message: string, fix?: Details['fix']) => ({
    message,
    severity: SEVERITY[cause][target.basis],
    fix,
  });
  const removal = unsafeFix(`Remove ${name}`, setting.removal());

  if (history) {
    const last = history.findLastIndex((state, index) => state !== '-' && index < target.index);
    const next = history.findIndex((state, index) => state !== '-' && index > target.index);
    const subject = `The ${noun} ${shown(name)}`;
    if (next >= 0)
      return verdict(
        'early',
        `${subject} came with ${releases[next]}, so ${component} ${target.release} lacks it (${error}).`,
      );
    const when = last < 0 ? `${releases[0]} or earlier` : releases[last + 1];
    const message = `${subject} was removed in ${when}, and ${component} does not start with it (${error}).`;
    if (last < 0) return verdict('gone', message, removal);
    // That a program has dropped a name is certain for every later release of the table too.
    const wasSeen = last < releases.indexOf(lastRun) && target.basis === 'announced';
    return verdict(wasSeen ? 'gone' : 'removed', message + adviceFor(target), removal);
  }

  const fact = `${component} ${target.basis === 'run' ? `${target.release} has no` : 'has no known'} ${noun} ${shown(name)} (${error}).`;
  const meant = closest(name, namesIn(section, target.release));
  if (meant) {
    const isSpelt = at.end - at.start === name.length;
    const fix = isSpelt ? unsafeFix(`Change to ${meant}`, replaceSpan(at, meant)) : undefined;
    return verdict('slip', `${fact} Did you mean ${shown(meant)}?`, fix);
  }
  const owner = isFlag ? COMPONENTS.find((other) => historyOf(other, name)?.[target.index] === 'y') : undefined;
  if (owner) return verdict('slip', `${fact} It is a flag of ${owner}.`);
  // A program may have hidden flags that the table lacks.
  if (target.basis === 'run') return { ...verdict('unknown', fact), uncertain: isFlag };
  return verdict('unknown', `${fact} A release after ${lastRun} may have it.`);
}

function gateFault(setting: ComponentSetting, history: State[], target: Target): Verdict | undefined {
  const { section, name, value, lacksValue } = setting;
  if (section !== 'gates') return undefined;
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

function overlapFault(
  { section, name, value }: ComponentSetting,
  all: readonly ComponentSetting[],
): Verdict | undefined {
  if (section !== 'plugins' || value !== 'disable') return undefined;
  const enabled = all.find((other) => other.section === section && other.name === name && other.value === 'enable');
  return (
    enabled && {
      message: `The admission plugin ${name} is both enabled and disabled, so kube-apiserver does not start (overlapped).`,
      related: [{ at: enabled.at, message: 'It is enabled here.' }],
    }
  );
}
