// Completion in .kubeproof.yaml.
import { knownReleases as kubesprayReleases } from '../ansible/kubespray/catalog/catalog';
import { CONFIG_FILE_NAME } from '../project/config-file';
import { baseName } from '../project/paths';
import { PRESETS, SEVERITIES } from '../project/settings-model';
import { allRules } from '../rules';
import { catalogProjects } from '../schema/catalog';
import { knownReleases } from '../schema/pack';
import type { Schema } from '../schema/schema';
import { sitesOf } from '../schema/walk';
import type { Assistant } from './assistant';
import { completionsOf, suggestionsAt } from './manifest/complete';
import { draftAt } from './manifest/draft';

export const configAssistant: Assistant = {
  complete(cursor) {
    const draft = baseName(cursor.file) === CONFIG_FILE_NAME ? draftAt(cursor) : undefined;
    if (!draft) return [];
    const node = draft.isKey ? draft.node.parent : draft.node;
    const site = sitesOf(draft.document.root!, configSchema(), node).find((each) => each.node === node);
    return site ? completionsOf(suggestionsAt(site, draft), draft) : [];
  },
};

function configSchema(): Schema {
  const text = (description: string, choices?: readonly string[]): Schema => ({
    type: 'string',
    description,
    enum: choices,
  });
  const list = (description: string, items = text('')): Schema => ({ type: 'array', description, items });
  const map = (description: string, fields: [string, Schema][]): Schema => ({
    type: 'object',
    description,
    fields: Object.fromEntries(fields),
  });
  const levels = [...SEVERITIES, 'off'];
  const settings = {
    kubernetesVersion: text('The Kubernetes release that manifests are judged for.', knownReleases()),
    kubesprayVersion: text(
      'The Kubespray release that inventories are judged for.',
      kubesprayReleases().map(({ version }) => version),
    ),
    openshiftVersion: text('The OpenShift or OKD release that install-config.yaml is judged for.'),
    operatorVersions: map(
      'The releases of the operators that you run.',
      catalogProjects().map(({ id, releases }) => [id, text('', releases)]),
    ),
    crdFolders: list('Further folders with CRDs.'),
    expiryWarningDays: { type: 'integer', description: 'How many days before its end a certificate is reported.' },
    presets: list('Groups of rules that are off by default.', text('', PRESETS)),
    rules: map(
      'Severity by rule id or family.',
      allRules.flatMap(({ id, summary }): [string, Schema][] => [
        [id, text(summary, levels)],
        [id.replace(/\/.*/, '/*'), text('Every rule of the family.', levels)],
      ]),
    ),
  } satisfies Record<string, Schema>;
  return {
    type: 'object',
    fields: {
      ...settings,
      version: { type: 'integer', description: 'The format of this file.', enum: [1] },
      ignore: list('Files that get no findings, as in .gitignore.'),
      roots: list('The folders that clusters are deployed from.'),
      overrides: list('Other settings for some paths.', {
        type: 'object',
        fields: { paths: list('Patterns, as in .gitignore.'), ...settings },
        required: ['paths'],
      }),
    },
  };
}
