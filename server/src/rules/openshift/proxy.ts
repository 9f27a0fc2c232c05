import { dnsSubdomain, hasForm } from '../../kubernetes/api/names';
import { parseAddress, parseCidr } from '../../values/addresses';
import { replaceValue } from '../../text/edit/edits';
import type { Node } from '../../text/tree';
import { listed, quote } from '../../text/wording';
import { type ReportFn, safeFix, unsafeFix } from '../rule';
import { installConfigExample } from '../shared/examples';
import { given } from '../shared/fields';
import { describeNetwork, networkContaining } from '../shared/networks';
import { installConfigRule } from './install-config';
import { knownNetworks } from './networks';

const SCHEMES = { httpProxy: ['http'], httpsProxy: ['http', 'https'] };

export const proxy = installConfigRule({
  id: 'openshift/proxy',
  severity: 'error',
  summary: 'The proxy settings of install-config.yaml are incomplete or malformed.',
  why:
    'The installer refuses the file. `httpProxy` is an `http://` URL. `noProxy` is `*`, or domains, addresses and CIDRs joined by commas; ' +
    'a leading dot stands for all subdomains.',
  prevents: [
    'must include httpProxy or httpsProxy',
    'noProxy must not have spaces',
    'each element of noProxy must be a IP, CIDR or domain without wildcard characters',
  ],
  fixes: 'safe',
  example: installConfigExample(`
    proxy:
      httpProxy: http://proxy.example.com:3128
      noProxy: «"*.example.com, 10.0.0.0/16"»`),
  check(root, { report }) {
    const settings = root.get('proxy');
    if (settings?.kind !== 'map') return;
    if (!given(settings, 'httpProxy') && !given(settings, 'httpsProxy'))
      report(settings, '"proxy" must include httpProxy or httpsProxy.');
    for (const [name, schemes] of Object.entries(SCHEMES)) checkUrl(given(settings, name), schemes, root, report);
    checkExceptions(given(settings, 'noProxy'), report);
  },
});

/** A proxy's URL may hold a password, so no message shows it. */
function checkUrl(node: Node | undefined, schemes: readonly string[], root: Node, report: ReportFn): void {
  if (node?.string === undefined) return;
  const [, scheme = '', host = ''] = /^(\w+):\/\/(?:[^/]*@)?(\[[^\]]*\]|[^:/]*)/.exec(node.string) ?? [];
  if (!schemes.includes(scheme.toLowerCase())) {
    const meant = `http://${node.string.replace(/^\w+:\/\//, '')}`;
    const starts = schemes.map((known) => `${known}://`);
    return report(node, `Unsupported value: ${node.name} must be a URL that starts with ${listed(starts, 'or')}.`, {
      fix: unsafeFix('Start it with http://', replaceValue(node, meant)),
    });
  }
  const address = parseAddress(host.replace(/^\[|\]$/g, ''));
  const holder = networkContaining(knownNetworks(root, 'clusterNetwork', 'serviceNetwork'), address);
  if (holder) report(node, `The proxy's address is part of ${describeNetwork(holder)}, so pods cannot reach it.`);
}

function checkExceptions(node: Node | undefined, report: ReportFn): void {
  const text = node?.string;
  if (!node || text === undefined || text === '*') return;
  const elements = text.split(',').map((element) => element.trim());
  const wrong = elements.find((element) => !isException(element));
  if (wrong === undefined && !text.includes(' ')) return;
  const mended = elements.filter(Boolean).map((element) => element.replace(/^\*\./, '.').toLowerCase());
  const edits = mended.length > 0 && mended.every(isException) ? replaceValue(node, mended.join(',')) : undefined;
  const offence = wrong ? quote(wrong) : 'an empty element';
  const fault =
    wrong === undefined
      ? 'noProxy must not have spaces'
      : `noProxy cannot hold ${offence}: each element must be an IP, CIDR or lower-case domain without wildcard characters`;
  report(node, `${fault}.`, { fix: safeFix('Rewrite the list as the installer takes it', edits) });
}

function isException(element: string): boolean {
  const isDomain = hasForm(element.replace(/^\.|\.$/g, ''), dnsSubdomain);
  return isDomain || (parseCidr(element) ?? parseAddress(element)) !== undefined;
}
