import { enginePath } from '../../host/files/native-paths';
import { typeOfPath } from '../../host/files/user-files';
import { PRESETS, type Settings } from '../../project/settings-model';
import { minorVersion } from '../../values/versions';
import { UsageError, type Arguments, type Flag } from '../command';

export const SETTINGS_FLAGS: Record<string, Flag> = {
  'kubernetes-version': { value: '1.34', help: 'Judge manifests for this Kubernetes release' },
  'kubespray-version': { value: '2.27.0', help: 'Judge inventories for this Kubespray release' },
  'openshift-version': { value: '4.15', help: 'Judge install-config.yaml for this OpenShift or OKD release' },
  crds: { value: 'FOLDER', help: 'Also take CRDs from this folder; may be repeated' },
  charts: { value: 'FOLDER', help: 'Take charts from the archives or subfolders of this folder; may be repeated' },
  preset: { value: 'NAME', help: `Switch on ${PRESETS.join(', ')}; may be repeated` },
  now: { value: 'DATE', help: 'Judge certificates as of this date, such as 2030-01-31' },
};

export function settingsFrom(args: Arguments): Settings {
  return {
    kubernetesVersion: kubernetesVersion(args, 'kubernetes-version'),
    kubesprayVersion: version(args, 'kubespray-version'),
    openshiftVersion: version(args, 'openshift-version'),
    crdFolders: existingFolders(args, 'crds'),
    chartFolders: existingFolders(args, 'charts'),
    presets: args.has('preset') ? args.choices('preset', PRESETS) : undefined,
  };
}

export function nowFrom(args: Arguments): number {
  const text = args.value('now');
  if (text === undefined) return Date.now();
  // Only ISO dates: 01/02/2030 could mean either month.
  const day = /^(\d{4}-\d\d-\d\d)(T.+)?$/.exec(text)?.[1];
  const time = Date.parse(text);
  // Date.parse takes the 31st of February for a day in March.
  if (day === undefined || Number.isNaN(time) || !new Date(day).toISOString().startsWith(day)) {
    throw new UsageError(`--now takes a date such as 2030-01-31 or 2030-01-31T12:00:00Z, not "${text}"`);
  }
  return time;
}

function existingFolders(args: Arguments, flag: string): string[] | undefined {
  const missing = args.all(flag).find((path) => typeOfPath(path) !== 'folder');
  if (missing !== undefined) throw new UsageError(`--${flag} ${missing}: no such folder`);
  return args.has(flag) ? args.all(flag).map(enginePath) : undefined;
}

export function kubernetesVersion(args: Arguments, flag: string): string | undefined {
  const text = version(args, flag);
  if (text !== undefined && /^1\.[234]$/.test(text)) {
    throw new UsageError(
      `--${flag} ${text}: did you mean ${text}0? A CI file's YAML drops the last zero unless the number is in quotes`,
    );
  }
  return text;
}

function version(args: Arguments, flag: string): string | undefined {
  const text = args.value(flag);
  if (text !== undefined && minorVersion(text) === undefined) {
    throw new UsageError(`--${flag} takes a release such as ${SETTINGS_FLAGS[flag]?.value ?? '1.34'}, not "${text}"`);
  }
  return text?.replace(/^v/, '');
}
