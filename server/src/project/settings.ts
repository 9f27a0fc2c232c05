// The settings of a file: config files from the outermost inwards, then their overrides, then flags or the editor.
import { CONFIG_FILE_NAME, readConfig, type Config } from './config-file';
import type { Database } from './database';
import { CLUSTER_FOLDER, entryIn, rootOf, textOf, workspaceRoots } from './files';
import { folderOf, isWithin, joinPath } from './paths';
import { defineInput, defineQuery, sameData, sameItems } from './query';
import type { Settings } from './settings-model';

export { SEVERITIES, type Settings, type Severity } from './settings-model';

/** From flags or the editor's settings. */
export const givenSettings = defineInput<Settings>('given settings', {});

/** Live objects take the settings of the first root. */
export function settingsFor(db: Database, file: string): Settings {
  return db.get(settingsOfFile, isWithin(CLUSTER_FOLDER, file) ? joinPath(db.read(workspaceRoots)[0] ?? '/', CLUSTER_FOLDER) : file);
}

/** An ignored file gets no finding, but others can still refer to what it defines. */
export function isIgnored(db: Database, file: string): boolean {
  return db.get(configsOver, folderOf(file)).some(({ ignores }) => ignores?.(file));
}

export const configAt = defineQuery('config file', (db, file: string) => readConfig(file, textOf(db, file) ?? ''));

const configsOver = defineQuery<string, readonly Config[]>(
  'config files over a folder',
  (db, folder) => {
    const file = joinPath(folder, CONFIG_FILE_NAME);
    const outer: readonly Config[] = folder === rootOf(db, file) ? [] : db.get(configsOver, folderOf(folder));
    return entryIn(db, folder, CONFIG_FILE_NAME) ? [...outer, db.get(configAt, file)] : outer;
  },
  sameItems,
);

const settingsOfFile = defineQuery<string, Settings>(
  'settings of a file',
  (db, file) => {
    const configs = db.get(configsOver, folderOf(file));
    const given = db.read(givenSettings);
    if (configs.length === 0) return given;
    const layers = configs.flatMap(({ settings, overrides }) => [settings, ...overrides.filter(({ covers }) => covers(file)).map((override) => override.settings)]);
    return [...layers, given].reduce(overlay, {});
  },
  sameData,
);

function overlay(below: Settings, above: Settings): Settings {
  return {
    ...below,
    ...Object.fromEntries(Object.entries(above).filter(([, value]) => value !== undefined)),
    rules: above.rules ? { ...below.rules, ...above.rules } : below.rules,
    crdFolders: above.crdFolders ? [...(below.crdFolders ?? []), ...above.crdFolders] : below.crdFolders,
  };
}
