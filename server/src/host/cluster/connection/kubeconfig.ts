// Finds and merges kubeconfigs as kubectl does, keeping each value's place. Nothing here runs or connects.
// @kubernetes/client-node's loader falls back to localhost and in-cluster settings, refuses a name that two files share,
// and quotes the file, credentials included, in its syntax errors.
import { readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, dirname, join, resolve } from 'node:path';
import { literalDialect } from '../../../text/dialects';
import { LineMap } from '../../../text/lines';
import { fileRange } from '../../../text/source';
import type { Node } from '../../../text/tree';
import { listed, quote } from '../../../text/wording';
import { parseYaml } from '../../../text/yaml/parse';
import { decode } from '../../files/encoding';
import { enginePath } from '../../files/native-paths';
import { ClusterError } from '../errors';

export interface KubeContext {
  readonly name: string;
  readonly namespace: string | undefined;
  readonly server: URL;
  /** The `cluster` and `user` mappings, which may lie in different files. */
  readonly cluster: Node;
  readonly user: Node | undefined;
  /** The name of a user that the kubeconfig lacks. kubectl then connects anonymously. */
  readonly absentUser: string | undefined;
  /** The files that the context, its cluster and its user are written in. */
  readonly files: readonly string[];
  /** The kubeconfig, if the user named one. */
  readonly chosenFile: string | undefined;
}

export class Kubeconfig {
  private constructor(
    private readonly roots: readonly Node[],
    /** By path. */
    readonly texts: ReadonlyMap<string, string>,
    private readonly chosenFile: string | undefined,
  ) {}

  /** The named file, else those in KUBECONFIG, else ~/.kube/config. There is no further fallback. */
  static load(named?: string): Kubeconfig {
    const paths = (named === undefined ? defaultPaths() : [named]).map(enginePath);
    const texts = new Map(paths.flatMap((path) => readIfPresent(path)));
    if (texts.size === 0) throw new ClusterError(`there is no kubeconfig at ${listed(paths, 'or')}`);
    return new Kubeconfig(
      [...texts].flatMap(([path, text]) => parse(path, text) ?? []),
      texts,
      named === undefined ? undefined : paths[0],
    );
  }

  get currentContext(): string | undefined {
    return this.roots.map((root) => root.get('current-context')?.text).find(Boolean);
  }

  get contextNames(): string[] {
    return [...new Set(this.roots.flatMap((root) => root.select('contexts[].name').map(({ text }) => text)))];
  }

  context(name = this.currentContext): KubeContext {
    const known =
      this.contextNames.length > 0 ? `it has ${listed(this.contextNames.map(quote), 'and', 8)}` : 'it has none';
    if (name === undefined) throw new ClusterError(`the kubeconfig has no current context, so name one; ${known}`);
    const context = this.entry('context', name);
    if (!context) throw new ClusterError(`the kubeconfig has no context ${quote(name)}; ${known}`);
    const [clusterName = '', userName = ''] = ['cluster', 'user'].map((kind) => context.get(kind)?.text);
    const [cluster, user] = [this.entry('cluster', clusterName), this.entry('user', userName)];
    if (!cluster) {
      throw new ClusterError(
        `context ${quote(name)} names the cluster ${quote(clusterName)}, which the kubeconfig does not have`,
      );
    }
    const files = [...new Set([context, cluster, user].flatMap((node) => node?.source.file ?? []))];
    const namespace = context.get('namespace')?.text || undefined;
    const absentUser = user ? undefined : userName || undefined;
    const server = serverOf(cluster, name);
    return { name, namespace, server, cluster, user, absentUser, files, chosenFile: this.chosenFile };
  }

  /** The first file that has a name wins. */
  private entry(kind: string, name: string): Node | undefined {
    const entry = this.roots
      .flatMap((root) => root.select(`${kind}s[]`))
      .find((item) => item.get('name')?.text === name);
    return entry && (entry.field(kind) ?? entry);
  }
}

/** A path in a kubeconfig is relative to that file. */
export function pathAt(value: Node | undefined): string | undefined {
  return value?.text ? resolve(dirname(value.source.file), value.text) : undefined;
}

/** The value of `NAME-data`, else the content of the file `NAME`. */
export function contentOf(entry: Node, name: string): Buffer | undefined {
  const data = entry.get(`${name}-data`)?.text;
  return data ? Buffer.from(data, 'base64') : fileAt(entry.get(name));
}

export function fileAt(value: Node | undefined): Buffer | undefined {
  const path = pathAt(value);
  try {
    return path === undefined ? undefined : readFileSync(path);
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    throw new ClusterError(
      `cannot read the kubeconfig's ${value?.name} ${path}: ${code === 'ENOENT' ? 'there is no such file' : code}`,
    );
  }
}

export function skipsVerification({ cluster, server }: KubeContext): boolean {
  return server.protocol === 'http:' || cluster.get('insecure-skip-tls-verify')?.boolean === true;
}

/** What is wrong with a context that the server does not let in, if the kubeconfig shows it. */
export function loginAdvice({ absentUser }: KubeContext): string | undefined {
  return absentUser && `it names the user ${quote(absentUser)}, which the kubeconfig does not have`;
}

/** The server as messages name it, without any password in its address. */
export function addressOf({ origin, pathname }: URL): string {
  return origin + pathname.replace(/\/$/, '');
}

function defaultPaths(): string[] {
  const fromEnvironment = (process.env.KUBECONFIG ?? '').split(delimiter).filter(Boolean);
  return fromEnvironment.length > 0 ? fromEnvironment : [join(homedir(), '.kube', 'config')];
}

function serverOf(cluster: Node, context: string): URL {
  const text = cluster.get('server')?.text.trim() ?? '';
  // Without a scheme kubectl speaks plain HTTP, even if the cluster has a CA.
  const address = text.includes('://') ? text : `http://${text}`;
  if (text === '') throw new ClusterError(`the cluster of context ${quote(context)} has no server`);
  if (!/^https?:/.test(address) || !URL.canParse(address))
    throw new ClusterError(`the server of context ${quote(context)} is no http or https address`);
  return new URL(address);
}

function readIfPresent(path: string): [string, string][] {
  try {
    return [[path, decode(readFileSync(path))]];
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code === 'ENOENT') return [];
    throw new ClusterError(`cannot read the kubeconfig ${path}: ${code === 'EISDIR' ? 'it is a folder' : code}`);
  }
}

function parse(path: string, text: string): Node | undefined {
  const document = parseYaml(path, text, literalDialect).find(({ root, problems }) => root ?? problems[0]);
  const problem = document?.problems[0];
  if (problem) {
    const { line } = new LineMap(text).position(fileRange(problem.at).start);
    throw new ClusterError(`the kubeconfig ${path} is not valid YAML at line ${line + 1}`);
  }
  const root = document?.root;
  const isConfig = root?.kind === 'map' && (root.get('kind')?.text ?? 'Config') === 'Config';
  if (root && !root.isNull && !isConfig) throw new ClusterError(`${path} is not a kubeconfig`);
  return root;
}
