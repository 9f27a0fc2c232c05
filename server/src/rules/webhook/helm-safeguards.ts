// What makes a chart's call of genCA harmless: the CA is kept, the pods restart, or the call is switched off.
import { includedBy, isSameTemplate, withIncluded, type Action } from '../../deploy/helm/chart/template-actions';
import type { Database } from '../../project/database';
import { yamlDocuments } from '../../project/documents';
import { baseName, joinPath } from '../../project/paths';
import { withoutStrings } from '../../text/go-template';
import { lineStart } from '../../text/lines';

export const SECRET = /^kind: *["']?Secret/m;

const REUSE = /\blookup\s[^]*"(Secret|ConfigMap|\w+WebhookConfiguration)"|\binclude\s+"[^"]*lookup/i;
const CHANGES_EACH_TIME = /\b(rand[A-Z]\w*|uuidv4|now)\b|\.Release\.(Revision|Time)/;
const CHECKSUM = /sha\d+sum|adler32sum/;
const WORKLOAD = /^kind: *["']?(Deployment|StatefulSet|DaemonSet)/m;
const PLAIN_CONDITION = /^[-\s]*if\s+(not\s+)?\$?\.Values\.([\w.]+)[-\s]*(else[-\s]*)?$/;
const INSTALL_HOOK = /helm\.sh\/hook["']?: *["']?(pre|post)-install["']? *$/m;

/** `involved` are the actions of the templates that the generator runs in. */
export function keepsCa(generator: Action, involved: readonly Action[]): boolean {
  const isReused = involved.some(({ code }) => REUSE.test(code)) && !goesStraightToBundle(generator, involved);
  return isReused || runsOnlyOnInstall(generator, involved);
}

/** The new CA's variable fills caBundle whatever `lookup` found. */
function goesStraightToBundle(generator: Action, involved: readonly Action[]): boolean {
  const variable = /(\$\w+)\s*:=\s*gen/.exec(generator.code)?.[1];
  const beside = involved.filter((action) => isSameTemplate(action, generator));
  const reassigns = ({ code }: Action) => code.includes(`${variable} =`) || code.includes(`set ${variable} `);
  if (variable === undefined || beside.some(reassigns)) return false;
  const isWithinOwnBranches = ({ branches }: Action) => generator.branches.every((branch, i) => branches[i] === branch);
  const usesOnlyIt = ({ code }: Action) => code.replace(/b64enc|quote|[\s|()-]/g, '') === `${variable}.Cert`;
  const fillsBundle = ({ source: { text }, start }: Action) =>
    text.slice(lineStart(text, start), start).includes('caBundle:');
  const lookups = beside.filter(({ code }) => REUSE.test(code));
  if (lookups.length === 0 || !lookups.every(isWithinOwnBranches)) return false;
  return beside.some(
    (action) => action.branches.length === generator.branches.length && usesOnlyIt(action) && fillsBundle(action),
  );
}

/** By a condition, or because the Secret and the caBundle are both hooks that an upgrade leaves alone. */
function runsOnlyOnInstall(generator: Action, involved: readonly Action[]): boolean {
  if (generator.branches.some(({ condition }) => /\.Release\.Is(Install|Upgrade)/.test(condition))) return true;
  const documents = [...new Set(involved.map(({ source }) => source))].flatMap(({ text }) => text.split(/^---/m));
  const holders = documents.filter((text) => SECRET.test(text) || text.includes('caBundle:'));
  return holders.length > 0 && holders.every((text) => INSTALL_HOOK.test(text));
}

/** A pod template changes with the certificate or with every release, or a reloader watches the Secret. */
export function restartsPods(involved: readonly Action[], all: readonly Action[]): boolean {
  const inWorkloadFiles = all.filter(({ source }) => WORKLOAD.test(source.text));
  if (inWorkloadFiles.some(({ source }) => source.text.includes('reloader.stakater.com/'))) return true;
  const files = [...new Set(involved.map(({ source }) => baseName(source.file)))];
  const readsCertificate = (action: Action) =>
    files.some((file) => action.code.includes(file)) ||
    includedBy(action).some((name) => involved.some(({ define }) => define === name));
  const changesWithCertificate = (action: Action) => {
    const isChecksum = CHECKSUM.test(action.code);
    return involved.includes(action)
      ? isChecksum || /\.(Cert|Key)\b/.test(action.code)
      : isChecksum && readsCertificate(action);
  };
  const ofWorkloads = inWorkloadFiles.filter(({ source: { text }, start }) =>
    WORKLOAD.test(text.slice(text.lastIndexOf('\n---', start) + 1, start)),
  );
  return (
    ofWorkloads.some(changesWithCertificate) ||
    withIncluded(ofWorkloads, all).some(({ code }) => CHANGES_EACH_TIME.test(withoutStrings(code)))
  );
}

/** Whether the action lies behind `if .Values.a.b`, its negation or its `else`, and values.yaml closes that branch. */
export function isOffByDefault(db: Database, chart: string, { branches }: Action): boolean {
  return branches.some(({ condition, arm }) => {
    const [, negation, path] = PLAIN_CONDITION.exec(condition) ?? [];
    if (path === undefined) return false;
    const value = db.get(yamlDocuments, joinPath(chart, 'values.yaml'))[0]?.root?.at(...path.split('.'))?.boolean;
    const opensOn = (negation === undefined) === (arm === 0);
    return value === !opensOn;
  });
}
