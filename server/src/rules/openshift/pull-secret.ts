import { replaceSpan } from '../../text/edit/edits';
import type { Node } from '../../text/tree';
import { isObject, parseJson } from '../../util/json';
import { isLeftOut } from '../shared/blanks';
import { safeFix, type Fix } from '../rule';
import { installConfigExample } from '../shared/examples';
import { given } from '../shared/fields';
import { installConfigRule } from './install-config';

export const pullSecret = installConfigRule({
  id: 'openshift/pull-secret',
  severity: 'error',
  summary: 'The pull secret is missing, or is not a string of JSON with credentials for each registry.',
  why:
    'The installer refuses the file. Pasted without single quotes around it, the JSON is read as a YAML mapping. ' +
    'Messages never show any part of the secret.',
  prevents: [
    'auths required',
    'requires either auth or credsStore',
    'cannot unmarshal object into Go struct field InstallConfig.pullSecret',
    'unexpected end of JSON input',
  ],
  fixes: 'safe',
  example: installConfigExample(`
    «pullSecret»: {"auths":{"registry.example.com":{"auth":"dXNlcjpleGFtcGxl"}}}`),
  check(root, { report }) {
    const node = given(root, 'pullSecret');
    if (!node) {
      const message = 'pullSecret is missing or empty, and the installer needs one (unexpected end of JSON input).';
      // It is often kept out of the repository, and added just before the installer runs.
      report(root.field('pullSecret')?.key ?? root, message, { uncertain: true });
    } else if (node.kind !== 'scalar') {
      const fault = `pullSecret must be a string of JSON, but this is a YAML ${node.kind === 'map' ? 'mapping' : 'list'}`;
      report(node.key, `${fault} (cannot unmarshal); put it in single quotes.`, { fix: quoted(node) });
    } else if (!node.isUnknown) {
      const fault = faultOf(node.text);
      if (fault && isLeftOut(node.text))
        report(node.key, 'pullSecret is a placeholder; the installer needs the real JSON.', { uncertain: true });
      else if (fault) report(node.key, `pullSecret ${fault}.`);
    }
  },
});

function faultOf(text: string): string | undefined {
  const secret = parseJson(text);
  if (!isObject(secret)) {
    return isObject(parseJson(Buffer.from(text, 'base64').toString()))
      ? 'is base64; it must be the JSON itself'
      : 'is not a JSON object; it may be cut short, or its quotes changed';
  }
  const auths = Object.entries(secret).find(([key]) => key.toLowerCase() === 'auths')?.[1];
  const entries = isObject(auths) ? Object.values(auths) : [];
  if (entries.length === 0) return 'has no registries under "auths" (auths required)';
  const lacking = entries.findIndex((entry) => !isObject(entry) || !('auth' in entry || 'credsStore' in entry));
  return lacking < 0
    ? undefined
    : `has no credentials for registry ${lacking + 1} of ${entries.length} under "auths", which requires either auth or credsStore`;
}

function quoted(node: Node): Fix | undefined {
  const written = node.source.text.slice(node.start, node.end);
  const isMendable = node.style === 'flow' && !node.traits?.aliasOf && faultOf(written) === undefined;
  const oneLine = written.replace(/\s*\n\s*/g, '').replaceAll("'", "''");
  return isMendable ? safeFix('Put the JSON in single quotes', replaceSpan(node, `'${oneLine}'`)) : undefined;
}
