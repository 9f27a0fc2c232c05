// The editor's settings as the engine takes them. Most editors check nothing, so a mistake is named and costs only itself.
import { isAbsolute } from 'node:path';
import { enginePath } from '../../host/files/native-paths';
import { DEFAULT_HELM_SECONDS, type HelmProgram } from '../../host/helm/run';
import { PRESETS, SEVERITIES, type Settings } from '../../project/settings-model';
import type { EditorSettings } from '../../protocol/settings';
import { allRules } from '../../rules';
import { unknownRuleMessage } from '../../rules/shared/rule-names';
import { minorVersion } from '../../values/versions';
import { listed } from '../../text/wording';

const LEVELS = [...SEVERITIES, 'off'] as const;

/** An empty setting leaves the choice to the workspace. */
export function engineSettings(given: EditorSettings): { settings: Settings; mistakes: string[] } {
  const mistakes: string[] = [];
  const refuse = (setting: string, expected: string, value: unknown): undefined => {
    mistakes.push(`kubeproof.${setting} takes ${expected}, not ${JSON.stringify(value)}.`);
    return undefined;
  };

  const version = (setting: 'kubernetesVersion' | 'kubesprayVersion' | 'openshiftVersion', example: string) => {
    const value: unknown = given[setting];
    if (!value) return undefined;
    return typeof value === 'string' && minorVersion(value)
      ? value.replace(/^v/, '')
      : refuse(setting, `a release such as "${example}"`, value);
  };
  const isPreset = (name: string) => PRESETS.some((preset) => preset === name);
  const presets = [given.presets ?? []]
    .flat()
    .filter((name) => isPreset(name) || refuse('presets', listed(PRESETS, 'or'), name));
  const rules = Object.entries(given.rules ?? {}).filter(([name, level]) => {
    const unknown = unknownRuleMessage(name, allRules);
    if (unknown !== undefined) mistakes.push(`kubeproof.rules: ${unknown}`);
    return unknown === undefined && (LEVELS.includes(level) || refuse('rules', listed(LEVELS, 'or'), level));
  });

  const chartFolders = [given.chartFolders ?? []]
    .flat()
    .filter((path) => (typeof path === 'string' && isAbsolute(path)) || refuse('chartFolders', 'absolute paths', path));

  const settings = {
    chartFolders: chartFolders.length > 0 ? chartFolders.map(enginePath) : undefined,
    kubernetesVersion: version('kubernetesVersion', '1.34'),
    kubesprayVersion: version('kubesprayVersion', '2.27.0'),
    openshiftVersion: version('openshiftVersion', '4.15'),
    presets: presets.length > 0 ? presets : undefined,
    rules: rules.length > 0 ? Object.fromEntries(rules) : undefined,
  };
  return { settings, mistakes };
}

export function helmProgramOf({ helm }: EditorSettings, signal: AbortSignal): HelmProgram {
  const { path, timeoutSeconds = 0 } = helm ?? {};
  return { program: path || 'helm', seconds: timeoutSeconds > 0 ? timeoutSeconds : DEFAULT_HELM_SECONDS, signal };
}
