// install-config.yaml as the installer reads it.
import { entryIn } from '../../project/files';
import { folderOf } from '../../project/paths';
import { fieldSchema, type Schema } from '../../schema/schema';
import { sitesOf, type Site } from '../../schema/walk';
import { renamed, withChildren } from '../../text/derive';
import type { Field, Node } from '../../text/tree';
import { compareVersions, minorVersion } from '../../values/versions';
import { excusingBlanks } from '../shared/blanks';
import { documentRule, type DocumentContext, type DocumentRule, type RuleContext, type RuleInfo } from '../rule';
import { fieldsNamed } from '../shared/fields';
import { PLATFORMS } from './platform-schemas';
import { installConfigSchema } from './schema';

export const DEFAULT_REPLICAS = 3;

export function installConfigRule(
  rule: RuleInfo & { check(root: Node, context: DocumentContext): void },
): DocumentRule {
  return documentRule({
    ...rule,
    roles: ['install-config'],
    check: (context) => rule.check(context.once(rootOf), excusingBlanks(context)),
  });
}

export function sites(context: DocumentContext): Site[] {
  return sitesOf(context.once(rootOf), installConfigSchema());
}

/** The platforms that the file or a machine pool sets. One with no value is not set. */
export function platformsOf(holder: Node): Field[] {
  return fieldsNamed(holder.get('platform'), PLATFORMS);
}

/** Undefined unless there is exactly one. */
export function platformOf(root: Node): Field | undefined {
  const platforms = platformsOf(root);
  return platforms.length === 1 ? platforms[0] : undefined;
}

export function poolsOf(root: Node): Node[] {
  return ['controlPlane', 'arbiter', 'compute[]'].flatMap((path) => root.select(path));
}

/** Of one pool, or of a list of pools together. NaN if it is unknown. */
export function replicasOf(pools: Node | undefined): number {
  const ofPool = (pool: Node | undefined) => {
    if (pool && pool.kind !== 'map') return NaN;
    const replicas = pool?.get('replicas');
    return replicas ? (replicas.number ?? NaN) : DEFAULT_REPLICAS;
  };
  const isList = pools?.name === 'compute' && pools.kind === 'list';
  return isList ? pools.items.reduce((sum, pool) => sum + ofPool(pool), 0) : ofPool(pools);
}

/** The zones that the pools and the platform's default pool name. */
export function zonesOf(root: Node, platform: Field): Node[] {
  return [
    ...poolsOf(root).flatMap((pool) => pool.select(`platform.${platform.name}.zones[]`)),
    ...platform.select('defaultMachinePlatform.zones[]'),
  ];
}

/** Whether the chosen release is this one or a later one; undefined if none is chosen. */
export function isAtLeast({ settings }: RuleContext, release: string): boolean | undefined {
  const chosen = minorVersion(settings.openshiftVersion ?? '');
  return chosen === undefined ? undefined : compareVersions(chosen, release) >= 0;
}

/** For what the installer has refused for some time, where the first such release is not known. */
export function isRecentRelease(context: RuleContext): boolean {
  return isAtLeast(context, '4.20') === true;
}

/** The agent-based installer has other demands on hosts and virtual IPs. */
export function isAgentInstall({ db, file }: RuleContext): boolean {
  return entryIn(db, folderOf(file), 'agent-config.yaml') !== undefined;
}

/** The tree with its keys spelt as the installer's fields are. */
export function rootOf({ document }: Pick<DocumentContext, 'document'>): Node {
  return withProperCase(document.root!, installConfigSchema());
}

/** Go's JSON decoder matches keys in any letter case, so `sshkey` is `sshKey`. */
function withProperCase(node: Node, schema: Schema): Node {
  const children = node.children.map((child) => {
    if (child.name === undefined) return schema.items ? withProperCase(child, schema.items) : child;
    const lowered = child.name.toLowerCase();
    const name = fieldSchema(schema, child.name)
      ? child.name
      : Object.keys(schema.fields ?? {}).find((known) => known.toLowerCase() === lowered);
    if (name === undefined) return child;
    const proper = withProperCase(child, fieldSchema(schema, name)!);
    return name === child.name
      ? proper
      : Object.assign(renamed(proper, name), { keyStart: child.keyStart, keyEnd: child.keyEnd });
  });
  return children.every((child, index) => child === node.children[index]) ? node : withChildren(node, children);
}
