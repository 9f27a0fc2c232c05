// The settings of a file: config files from the outermost inwards, then their overrides, then flags or the editor.
import { CONFIG_FILE_NAME, readConfig, type Config } from './config-file';
import type { Database } from './database';
import { CLUSTER_FOLDER, entryIn, rootOf, textOf, workspaceRoots } from './files';
import { folderOf, joinPath } from './paths';
import { defineInput, defineQuery, sameData, sameItems } from './query';
import type { Settings } from './settings-model';

export { SEVERITIES, type Settings, type Severity } from './settings-model';

/** From flags or the editor's settings. */
export const givenSettings = defineInput<Settings>('given settings', {});

/** Live objects take the settings of the first root. */
export function settingsFor(db: Database, file: string): Settings {
  const path = file.startsWith(CLUSTER_FOLDER) ? joinPath(db.read(workspaceRoots)[0] ?? '/', CLUSTER_FOLDER) : file;
  return db.get(configsOver, folderOf(path)).length === 0 ? db.read(givenSettings) : db.get(settingsOfFile, path);
}

/** An ignored file gets no finding, but others can still refer to what it defines. */
export function isIgnored(db: Database, file: string): boolean {
  return db.get(configsOver, folderOf(file)).some(({ ignores }) => ignores?.(file));
}

export const configAt = defineQuery('config file', (db, file: string) => readConfig(file, textOf(db, file) ?? ''));

export const configsOver = defineQuery<string, readonly Config[]>(
  'config files over a folder',
  (db, folder) => {
    const file = joinPath(folder, CONFIG_FILE_NAME);
    const outer: readonly Config[] = folder === rootOf(db, file) ? [] : db.get(configsOver, folderOf(folder));
    return entryIn(db, folder, CONFIG_FILE_NAME) ? [...outer, db.get(configAt, file)] : outer;
  },
  sameItems,
);

/** Files of one folder under the same overrides share one result. */
const settingsOfFile = defineQuery('settings of a file', (db, file: string) => {
  const folder = folderOf(file);
  const overrides = db.get(configsOver, folder).flatMap((config) => config.overrides);
  return db.get(settingsUnder, `${overrides.map(({ covers }) => Number(covers(file))).join('')} ${folder}`);
});

/** The key has a digit for each override, which says whether it applies, and then the folder. */
const settingsUnder = defineQuery<string, Settings>(
  'settings under some overrides',
  (db, key) => {
    let position = 0;
    const configs = db.get(configsOver, key.slice(key.indexOf(' ') + 1));
    const layers = configs.flatMap(({ settings, overrides }) => [
      settings,
      ...overrides.filter(() => key[position++] === '1').map((override) => override.settings),
    ]);
    return [...layers, db.read(givenSettings)].reduce(overlay, {});
  },
  sameData,
);

function overlay(below: Settings, above: Settings): Settings {
  return {
    ...below,
    ...Object.fromEntries(Object.entries(above).filter(([, value]) => value !== undefined)),
    rules: above.rules ? { ...below.rules, ...above.rules } : below.rules,
    operatorVersions: above.operatorVersions
      ? { ...below.operatorVersions, ...above.operatorVersions }
      : below.operatorVersions,
    crdFolders: above.crdFolders ? [...(below.crdFolders ?? []), ...above.crdFolders] : below.crdFolders,
    chartFolders: above.chartFolders ? [...above.chartFolders, ...(below.chartFolders ?? [])] : below.chartFolders,
  };
}
