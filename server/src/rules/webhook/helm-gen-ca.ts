import { chartActions, excludeEachOther, includedBy, templateActions, type Action } from '../../kubernetes/template-actions';
import { chartOfTemplate } from '../../project/documents';
import { textOf } from '../../project/files';
import { baseName } from '../../project/paths';
import { lineStart } from '../../text/lines';
import { quote } from '../../text/wording';
import { fileRule, type Related } from '../rule';

const GENERATOR = /\bgen(CA|SelfSignedCert)\b/;
const REUSE = /\blookup\s[^]*"(Secret|ConfigMap|\w+WebhookConfiguration)"|\binclude\s+"[^"]*lookup/i;
const REMEMBERS = /\b(set|merge(Overwrite)?)\s+\(?[.$]/;
const CHANGES_EACH_TIME = /\b(rand[A-Z]\w*|uuidv4|now)\b|\.Release\.(Revision|Time)/;
const WORKLOAD = /^kind: *["']?(Deployment|StatefulSet|DaemonSet)/m;
const SECRET = /^kind: *["']?Secret/m;
const PHRASE = '("certificate signed by unknown authority")';

export const helmGenCa = fileRule({
  id: 'webhook/helm-gen-ca',
  severity: 'warning',
  summary: 'A Helm chart makes a new CA for its caBundle on every upgrade, or more than once in one rendering.',
  why:
    'Every call of `genCA` makes a new key under the same name. After an upgrade the caBundle is new while the pods still serve the old certificate; ' +
    'and a named template that is included twice gives the Secret one CA and the webhook another.\n\n' +
    'Call it once, and only when `lookup` finds no Secret from an earlier release; or restart the pods with a checksum annotation. ' +
    '`lookup` finds nothing under `helm template`, and so not under Argo CD.',
  prevents: ['certificate signed by unknown authority', 'crypto/rsa: verification error'],
  fileKinds: ['helm-template'],
  example: {
    files: {
      'Chart.yaml': `
        apiVersion: v2
        name: policy
        version: 1.0.0`,
      'templates/webhook.yaml': `
        {{- $ca := «genCA» "policy-ca" 3650 }}
        {{- $leaf := genSignedCert "policy" nil (list "policy.shop.svc") 3650 $ca }}
        apiVersion: v1
        kind: Secret
        metadata: { name: policy-tls }
        data:
          tls.crt: {{ b64enc $leaf.Cert }}
          tls.key: {{ b64enc $leaf.Key }}
        ---
        apiVersion: admissionregistration.k8s.io/v1
        kind: ValidatingWebhookConfiguration
        metadata: { name: policy }
        webhooks:
          - name: policy.example.com
            clientConfig:
              caBundle: {{ b64enc $ca.Cert }}`,
    },
  },
  check({ db, file, report }) {
    const chart = GENERATOR.test(textOf(db, file) ?? '') ? chartOfTemplate(db, file) : undefined;
    if (chart === undefined) return;
    for (const action of db.get(templateActions, file)) {
      const call = GENERATOR.exec(withoutStrings(action.code));
      const fault = call && faultOf(action, call[0], db.get(chartActions, chart));
      if (fault) report(action.source.span(action.start + call.index, action.start + call.index + call[0].length), fault.message, { related: fault.related });
    }
  },
});

function faultOf(generator: Action, name: string, all: readonly Action[]): { message: string; related?: Related[] } | undefined {
  const sites = sitesOf(generator, all);
  if (sites.length === 0) return undefined;
  const involved = withIncluded(all.filter((action) => [generator, ...sites].some((other) => isSameTemplate(action, other))), all);
  const isRemembered = involved.some(({ code }) => REMEMBERS.test(code));
  if (!(isRemembered ? all : involved).some(({ source }) => source.text.includes('caBundle'))) return undefined;

  const [forBundle, forSecret] = (!isRemembered && sites.flatMap((a) => sites.map((b) => [a, b] as const)).find(([a, b]) => mustAgree(a, b))) || [];
  if (forBundle && forSecret) {
    const related = [forBundle, forSecret].map(({ source, start, code }) => ({ at: source.span(start, start + code.length), message: 'Included here' }));
    const message = `${name} runs anew for each include of ${quote(generator.define ?? '')}, so caBundle and the Secret get different CAs ${PHRASE}.`;
    return { message, related };
  }
  if (!isRemembered && !involved.some(({ code }) => /\bKey\b/.test(code) || (generator.define !== undefined && /to(Yaml|Json)/.test(code)))) {
    return { message: `${name} makes a new key on every call, and what this one signs reaches no Secret, so no server can match this caBundle ${PHRASE}.` };
  }
  const isReused = involved.some(({ code }) => REUSE.test(code)) && !goesStraightToBundle(generator, involved);
  if (isReused || generator.branches.some(({ condition }) => /\.Release\.Is(Install|Upgrade)/.test(condition)) || restartsPods(involved, all)) return undefined;
  const fault = `${name} makes a new CA on every upgrade, and nothing restarts the pods that serve the old certificate`;
  return { message: `${fault} ${PHRASE}. Reuse the Secret through lookup.` };
}

/** Where it runs: at itself, or at each action outside named templates that includes it, however indirectly. */
function sitesOf(generator: Action, all: readonly Action[]): Action[] {
  if (generator.define === undefined) return [generator];
  const names = new Set([generator.define]);
  const sites = new Set<Action>();
  for (const name of names) {
    for (const caller of all.filter((action) => action.code.includes(name) && includedBy(action).includes(name))) {
      if (caller.define === undefined) sites.add(caller);
      else names.add(caller.define);
    }
  }
  return [...sites];
}

function withIncluded(actions: readonly Action[], all: readonly Action[]): Action[] {
  const names = new Set(actions.flatMap(includedBy));
  for (const name of names) for (const inner of all.filter(({ define }) => define === name).flatMap(includedBy)) names.add(inner);
  return [...actions, ...all.filter(({ define }) => define !== undefined && names.has(define))];
}

/** Two files that each hold both a Secret and a caBundle are separate servers, and a checksum is stored nowhere. */
function mustAgree(forBundle: Action, forSecret: Action): boolean {
  const [a, b] = [forBundle.source.text, forSecret.source.text];
  const areSeparate = forBundle.source !== forSecret.source && SECRET.test(a) && b.includes('caBundle');
  const isChecksum = [forBundle, forSecret].some(({ code }) => code.includes('sha256sum'));
  return forBundle !== forSecret && a.includes('caBundle') && SECRET.test(b) && !areSeparate && !isChecksum && !excludeEachOther(forBundle, forSecret);
}

/** The new CA's variable fills caBundle whatever `lookup` found. */
function goesStraightToBundle(generator: Action, involved: readonly Action[]): boolean {
  const variable = /(\$\w+)\s*:=\s*gen/.exec(generator.code)?.[1];
  const beside = involved.filter((action) => isSameTemplate(action, generator));
  if (variable === undefined || beside.some(({ code }) => code.includes(`${variable} =`))) return false;
  const isWithinOwnBranches = ({ branches }: Action) => generator.branches.every((branch, i) => branches[i] === branch);
  const usesOnlyIt = ({ code }: Action) => code.replace(/b64enc|quote|[\s|()-]/g, '') === `${variable}.Cert`;
  const fillsBundle = ({ source: { text }, start }: Action) => text.slice(lineStart(text, start), start).includes('caBundle:');
  const lookups = beside.filter(({ code }) => REUSE.test(code));
  if (lookups.length === 0 || !lookups.every(isWithinOwnBranches)) return false;
  return beside.some((action) => action.branches.length === generator.branches.length && usesOnlyIt(action) && fillsBundle(action));
}

/** A pod template changes with the certificate or with every release, or a reloader watches the Secret. */
function restartsPods(involved: readonly Action[], all: readonly Action[]): boolean {
  const files = new Set(involved.map(({ source }) => baseName(source.file)));
  const isOfCertificate = (action: Action) =>
    involved.includes(action) ||
    [...files].some((file) => action.code.includes(file)) ||
    includedBy(action).some((name) => involved.some(({ define }) => define === name));
  return all.some((action) => {
    const { code, source, start } = action;
    if (!WORKLOAD.test(source.text)) return false;
    if (source.text.includes('reloader.stakater.com/')) return true;
    const isInWorkload = WORKLOAD.test(source.text.slice(source.text.lastIndexOf('\n---', start) + 1, start));
    return isInWorkload && (CHANGES_EACH_TIME.test(withoutStrings(code)) || (/sha\d+sum|adler32sum/.test(code) && isOfCertificate(action)));
  });
}

function isSameTemplate(a: Action, b: Action): boolean {
  return a.source.file === b.source.file && a.define === b.define;
}

function withoutStrings(code: string): string {
  return code.replace(/"[^"]*"/g, (text) => ' '.repeat(text.length));
}
