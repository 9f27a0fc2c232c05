// Spells commands for the user to copy.
import type { Shell } from '../../protocol/cluster';
import type { Cluster } from './snapshot';

/** The first words of a command that reaches the checked cluster, whichever context is current by then. */
export function kubectlFor({ kubeconfig, name }: Cluster): string[] {
  return ['kubectl', ...(kubeconfig === undefined ? [] : [`--kubeconfig=${kubeconfig}`]), `--context=${name}`];
}

export function commandLine(words: readonly string[], shell: Shell = 'posix'): string {
  return words.map((word) => quoted(word, shell)).join(' ');
}

function quoted(word: string, shell: Shell): string {
  if (shell === 'powershell')
    return /^[\w/-]+(=\w+)?$/.test(word) ? word : `'${word.replace(/['\u2018-\u201b]/g, '$&$&')}'`;
  // A backslash stands outside the quotes, where fish reads it as sh does.
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replace(/['\\]/g, "'\\$&'")}'`;
}
