// Inventory rules are file rules: each file of an inventory reports the findings that lie in it.
import { inventoriesOf, varsFilesOf, type Inventory } from '../../ansible/inventory/inventory';
import { connectionsOf, type Connection } from '../../ansible/variables/connections';
import { writtenVariables } from '../../ansible/variables/precedence';
import { ansibleYaml, valuesWithin } from '../../ansible/yaml';
import type { Database } from '../../project/database';
import { kindByName } from '../../project/documents';
import { defineQuery } from '../../project/query';
import { lineEnd } from '../../text/lines';
import type { Span } from '../../text/source';
import type { Field, Node } from '../../text/tree';
import type { YamlDocument } from '../../text/yaml/document';
import { append } from '../../util/grouping';
import { fileRule, type FileRule, type RuleContext, type RuleInfo } from '../rule';

export class InventoryContext {
  constructor(
    readonly db: Database,
    readonly inventory: Inventory,
    readonly report: RuleContext['report'],
  ) {}

  /** Every place that sets a variable, whether or not it wins. */
  get variables(): readonly Field[] {
    return this.db.get(writtenVariables, this.inventory);
  }

  /** Those and all within them. */
  get values(): Node[] {
    return this.variables.flatMap((field) => [...valuesWithin(field)]);
  }

  get connections(): readonly Connection[] {
    return this.db.get(connectionsOf, this.inventory);
  }
}

export interface AnsibleFile {
  readonly format: 'ini' | 'yaml';
  readonly documents: readonly YamlDocument[];
  readonly isEncrypted?: boolean;
}

interface AnsibleFileRule extends RuleInfo {
  /** Both, if left out. */
  readonly format?: AnsibleFile['format'];
  check(context: AnsibleFile & Pick<RuleContext, 'report' | 'notChecked'>): void;
}

export type Report = Parameters<RuleContext['report']>;

export const FILE_KINDS = ['ini', 'vars', 'data'] as const;

const inventoriesHere = ({ db, file }: RuleContext): readonly Inventory[] => inventoriesOf(db, file);

const isInInventory = (context: RuleContext): boolean => context.once(inventoriesHere).length > 0;

/** Runs once for each inventory, however many files that has. */
export function inventoryRule({ check, ...info }: RuleInfo & { check(context: InventoryContext): void }): FileRule {
  const reportsByFile = defineQuery(info.id, (db, inventory: Inventory) => {
    const reports = new Map<string, Report[]>();
    const collect = (...report: Report) => {
      const { file } = report[0].source;
      for (const reporter of new Set([file, reporterFor(db, inventory, file) ?? file]))
        append(reports, reporter, report);
    };
    check(new InventoryContext(db, inventory, collect));
    return reports;
  });
  return fileRule({
    ...info,
    fileKinds: FILE_KINDS,
    when: isInInventory,
    check(context) {
      for (const inventory of context.once(inventoriesHere)) {
        const { scope, sources } = inventory;
        for (const [at, message, details] of context.db.get(reportsByFile, inventory).get(context.file) ?? [])
          context.report(at, message, { ...details, scope: at.source.file === sources[0]?.path ? undefined : scope });
      }
    },
  });
}

/** Runs on each file that Ansible reads for an inventory, by itself. */
export function ansibleFileRule({ check, format, ...info }: AnsibleFileRule): FileRule {
  return fileRule({
    ...info,
    fileKinds: FILE_KINDS,
    when: isInInventory,
    check(context) {
      const { report, notChecked } = context;
      for (const file of context.once(filesHere))
        if (!format || file.format === format) check({ ...file, report, notChecked });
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
function reporterFor(db: Database, inventory: Inventory, path: string): string | undefined {
  const kind = kindByName(path);
  const isSource = inventory.sources.some((source) => source.path === path);
  if (kind === 'vars' || (isSource && kind !== undefined)) return undefined;
  const [firstVarsFile] = db.get(readVarsFiles, inventory);
  return firstVarsFile ?? inventory.sources[0]?.path;
}

/** The file itself, and those that it reports for. */
function filesHere(context: RuleContext): AnsibleFile[] {
  const { db, file } = context;
  const inventories = context.once(inventoriesHere);
  const isVars = inventories.some((inventory) => db.get(readVarsFiles, inventory).has(file));
  const sources = inventories.flatMap((inventory) =>
    inventory.sources.filter(({ path }) => path === file || reporterFor(db, inventory, path) === file),
  );
  return [
    ...(isVars ? [{ ...db.get(ansibleYaml, file), format: 'yaml' as const }] : []),
    ...sources.flatMap(({ format, documents }) => (format === 'ini' || format === 'yaml' ? { format, documents } : [])),
  ];
}

/** The first line of a file that says anything, for findings about the whole of it. */
export function firstLineOf({ source, root }: YamlDocument): Span {
  if (root?.kind === 'map') return root.focus;
  const start = root?.start ?? 0;
  return source.span(start, lineEnd(source.text, start));
}

/** Every value of a file, except those of a broken YAML document. */
export function valuesIn({ format, documents }: AnsibleFile): Node[] {
  return documents.flatMap(({ root, problems }) =>
    root && (format === 'ini' || problems.length === 0) ? [...valuesWithin(root)] : [],
  );
}
