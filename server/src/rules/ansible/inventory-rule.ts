// Inventory rules are file rules: each file of an inventory reports the findings that lie in it.
import { inventoriesOf, varsFilesOf, type Inventory } from '../../ansible/inventory/inventory';
import { ansibleYaml } from '../../ansible/inventory/vars-files';
import { valuesWithin } from '../../ansible/variables/precedence';
import type { Database } from '../../project/database';
import { kindByName } from '../../project/documents';
import { defineQuery } from '../../project/query';
import { lineEnd } from '../../text/lines';
import type { Span } from '../../text/source';
import type { Node } from '../../text/tree';
import type { YamlDocument } from '../../text/yaml/document';
import { append } from '../../util/grouping';
import { fileRule, type Details, type FileRule, type RuleContext, type RuleInfo } from '../rule';

export interface InventoryContext {
  readonly db: Database;
  readonly inventory: Inventory;
  readonly report: RuleContext['report'];
}

export interface AnsibleFileContext extends Pick<RuleContext, 'report' | 'notChecked'> {
  readonly format: 'ini' | 'yaml' | 'vars';
  readonly documents: readonly YamlDocument[];
  readonly isEncrypted: boolean;
}

type Found = readonly [at: Span, message: string, details: Details | undefined];

const FILE_KINDS = ['ini', 'vars', 'data'] as const;

const inventoriesHere = ({ db, file }: RuleContext): readonly Inventory[] => inventoriesOf(db, file);

const isInInventory = (context: RuleContext): boolean => context.once(inventoriesHere).length > 0;

/** Runs once for each inventory, however many files that has. */
export function inventoryRule({ check, ...info }: RuleInfo & { check(context: InventoryContext): void }): FileRule {
  const foundByFile = defineQuery(info.id, (db, inventory: Inventory) => {
    const found = new Map<string, Found[]>();
    const report: InventoryContext['report'] = (at, message, details) => {
      const { file } = at.source;
      for (const reporter of new Set([file, deputyFor(db, inventory, file) ?? file]))
        append(found, reporter, [at, message, details]);
    };
    check({ db, inventory, report });
    return found;
  });
  return fileRule({
    ...info,
    fileKinds: FILE_KINDS,
    when: isInInventory,
    check(context) {
      for (const inventory of context.once(inventoriesHere)) {
        const { scope, sources } = inventory;
        for (const [at, message, details] of context.db.get(foundByFile, inventory).get(context.file) ?? []) {
          context.report(at, message, { ...details, scope: at.source.file === sources[0]?.path ? undefined : scope });
        }
      }
    },
  });
}

/** Runs on each file that Ansible reads for an inventory, by itself. */
export function ansibleFileRule({ check, ...info }: RuleInfo & { check(context: AnsibleFileContext): void }): FileRule {
  return fileRule({
    ...info,
    fileKinds: FILE_KINDS,
    when: isInInventory,
    check(context) {
      for (const file of context.once(filesHere)) check(file);
    },
  });
}

const readVarsFiles = defineQuery(
  'vars files that are read',
  (_db, inventory: Inventory) => new Set(varsFilesOf(inventory)),
);

/**
 * The file that also reports what is found in one that may not be checked itself: an inventory file with a name such as
 * `production`, which discovery passes over, or a file that lies outside the inventory.
 */
function deputyFor(db: Database, inventory: Inventory, path: string): string | undefined {
  const kind = kindByName(path);
  const isSource = inventory.sources.some((source) => source.path === path);
  if (kind === 'vars' || (isSource && kind !== undefined)) return undefined;
  const [firstVarsFile] = db.get(readVarsFiles, inventory);
  return firstVarsFile ?? inventory.sources[0]?.path;
}

function filesHere(context: RuleContext): AnsibleFileContext[] {
  const { db, file, report, notChecked } = context;
  const inventories = context.once(inventoriesHere);
  const isVars = inventories.some((inventory) => db.get(readVarsFiles, inventory).has(file));
  const isSpokenFor = (inventory: Inventory, path: string) => path === file || deputyFor(db, inventory, path) === file;
  const sources = inventories.flatMap((inventory) =>
    inventory.sources.filter(({ path }) => isSpokenFor(inventory, path)),
  );
  return [
    ...(isVars ? [{ ...db.get(ansibleYaml, file), format: 'vars' as const }] : []),
    ...sources.flatMap(({ format, documents }) =>
      format === 'ini' || format === 'yaml' ? [{ format, documents, isEncrypted: false }] : [],
    ),
  ].map((each) => ({ ...each, report, notChecked }));
}

/** The first line of a file that says anything, for findings about the whole of it. */
export function firstLineOf({ source, root }: YamlDocument): Span {
  if (root?.kind === 'map') return root.focus;
  const start = root?.start ?? 0;
  return source.span(start, lineEnd(source.text, start));
}

/** Every value of a file, except those of a broken YAML document. */
export function valuesIn({ format, documents }: AnsibleFileContext): Node[] {
  return documents.flatMap(({ root, problems }) =>
    root && (format === 'ini' || problems.length === 0) ? [...valuesWithin(root)] : [],
  );
}
