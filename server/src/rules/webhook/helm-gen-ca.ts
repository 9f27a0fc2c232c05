import {
  chartActions,
  excludeEachOther,
  includedBy,
  isSameTemplate,
  templateActions,
  withIncluded,
  type Action,
} from '../../deploy/helm/chart/template-actions';
import type { Database } from '../../project/database';
import { chartOfTemplate } from '../../project/documents';
import { textOf } from '../../project/files';
import { withoutStrings } from '../../text/go-template';
import { quote } from '../../text/wording';
import { fileRule, type Related } from '../rule';
import { admittedTooEarly } from './helm-admission';
import { isOffByDefault, keepsCa, restartsPods, SECRET } from './helm-safeguards';

interface Fault {
  readonly message: string;
  readonly related?: readonly Related[];
}

/** `genCAWithKey` counts only with a key that is made on the spot. */
const GENERATOR = /\bgen(CA|SelfSignedCert)(WithKey(?=[^}]*\bgenPrivateKey)|\b)/;
const REMEMBERS = /\b(set|merge(Overwrite)?)\s+\(?[.$]/;
const PHRASE = '("certificate signed by unknown authority")';

export const helmGenCa = fileRule({
  id: 'webhook/helm-gen-ca',
  severity: 'warning',
  summary: 'A Helm chart makes a new CA for its caBundle on every upgrade, or more than once in one rendering.',
  why:
    'Every call of `genCA` makes a new key under the same name. After an upgrade the caBundle is new while the pods still serve the old certificate; ' +
    'and a named template that is included twice gives the Secret one CA and the webhook another.\n\n' +
    'Call it once, and only when `lookup` finds no Secret from an earlier release; or restart the pods with a checksum annotation, which is too late if the release holds custom resources that its own webhook admits. ' +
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
      if (!call) continue;
      const all = db.get(chartActions, chart);
      const sites = sitesOf(action, all);
      const fault = sites.length > 0 ? faultOf(db, action, call[0], sites, all) : undefined;
      if (!fault) continue;
      const isOff = isOffByDefault(db, chart, action) || sites.every((site) => isOffByDefault(db, chart, site));
      const start = action.start + call.index;
      const message = isOff ? `${fault.message} The default values switch it off.` : fault.message;
      const at = action.source.span(start, start + call[0].length);
      report(at, message, { severity: isOff ? 'info' : 'warning', related: fault.related });
    }
  },
});

function faultOf(
  db: Database,
  generator: Action,
  name: string,
  sites: readonly Action[],
  all: readonly Action[],
): Fault | undefined {
  const own = all.filter((action) => [generator, ...sites].some((other) => isSameTemplate(action, other)));
  const involved = withIncluded(own, all);
  // A result that is stored in the values reaches any template, and is the same in each.
  const isRemembered = involved.some(({ code }) => REMEMBERS.test(code));
  const reached = [...new Set((isRemembered ? all : involved).map(({ source }) => source))];
  if (!reached.some(({ text }) => text.includes('caBundle'))) return undefined;
  const faultOfOneRendering = isRemembered
    ? undefined
    : (repeatedCall(generator, name, sites) ?? lostKey(generator, name, involved));
  if (faultOfOneRendering || keepsCa(generator, involved)) return faultOfOneRendering;
  const renewal = (outcome: string) =>
    `${name} makes a new CA on every upgrade, and ${outcome} ${PHRASE}. Reuse the Secret through lookup.`;
  if (!restartsPods(involved, all))
    return { message: renewal('nothing restarts the pods that serve the old certificate') };
  const admitted = admittedTooEarly(db, chartOfTemplate(db, generator.source.file)!, reached);
  if (!admitted) return undefined;
  return {
    message: renewal(`the webhook must admit this chart's ${admitted.kind} before its pods have restarted`),
    related: [{ at: admitted.at, message: 'Applied while the old pods still answer' }],
  };
}

function repeatedCall(generator: Action, name: string, sites: readonly Action[]): Fault | undefined {
  const pair = sites.flatMap((a) => sites.map((b) => [a, b] as const)).find(([a, b]) => mustAgree(a, b));
  return (
    pair && {
      message: `${name} runs anew for each include of ${quote(generator.define ?? '')}, so caBundle and the Secret get different CAs ${PHRASE}.`,
      related: pair.map(({ source, start, code }) => ({
        at: source.span(start, start + code.length),
        message: 'Included here',
      })),
    }
  );
}

function lostKey(generator: Action, name: string, involved: readonly Action[]): Fault | undefined {
  const mayPassOnKey = ({ code }: Action) =>
    /\bKey\b/.test(code) || (generator.define !== undefined && /to(Yaml|Json)/.test(code));
  if (involved.some(mayPassOnKey)) return undefined;
  return {
    message: `${name} makes a new key on every call, and what this one signs reaches no Secret, so no server can match this caBundle ${PHRASE}.`,
  };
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

/** Two files that each hold both a Secret and a caBundle are separate servers, and a checksum is stored nowhere. */
function mustAgree(forBundle: Action, forSecret: Action): boolean {
  const [a, b] = [forBundle.source.text, forSecret.source.text];
  const areSeparate = forBundle.source !== forSecret.source && SECRET.test(a) && b.includes('caBundle');
  const isChecksum = [forBundle, forSecret].some(({ code }) => code.includes('sha256sum'));
  if (forBundle === forSecret || areSeparate || isChecksum) return false;
  return a.includes('caBundle') && SECRET.test(b) && !excludeEachOther(forBundle, forSecret);
}
