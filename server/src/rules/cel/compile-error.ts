import { CompileError, typeOf, type Variables } from '../../kubernetes/cel/checker';
import { parseCel } from '../../kubernetes/cel/syntax';
import { formatType, UNSURE, type CelType } from '../../kubernetes/cel/types';
import { replaceSpan } from '../../text/edit/edits';
import type { Span } from '../../text/source';
import type { Node } from '../../text/tree';
import { listed } from '../../text/wording';
import { resourceRule, unsafeFix, type ResourceContext } from '../rule';
import { compileAdmission } from './admission';
import type { Compile } from './compile';
import { compileCrdRules } from './crd-rules';
import { compileDeviceSelectors, DEVICE_KINDS } from './devices';

export const compileError = resourceRule({
  id: 'cel/compile-error',
  severity: 'error',
  summary: 'A CEL expression in a CRD, an admission policy, a webhook or a device selector does not compile.',
  why:
    'The API server parses and type-checks each expression when the object that holds it is created. ' +
    'Which variables and functions exist depends on the field and on the release.',
  prevents: [
    'compilation failed',
    'undeclared reference to',
    'found no matching overload',
    'undefined field',
    'must evaluate to',
  ],
  fixes: 'unsafe',
  kinds: [
    ...DEVICE_KINDS,
    'CustomResourceDefinition',
    'MutatingAdmissionPolicy',
    'MutatingWebhookConfiguration',
    'ValidatingAdmissionPolicy',
    'ValidatingWebhookConfiguration',
  ],
  example: {
    files: {
      'policy.yaml': `
        apiVersion: admissionregistration.k8s.io/v1
        kind: ValidatingAdmissionPolicy
        metadata:
          name: team-prefix
        spec:
          matchConstraints:
            resourceRules:
              - {apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [namespaces]}
          validations:
            - expression: object.metadata.name.«startswith»('team-')`,
    },
  },
  check(context) {
    if (context.schema?.name === undefined) return;
    const compile: Compile = (field, variables, results) =>
      field?.string?.trim() ? compileField(context, field, variables, results) : UNSURE;
    if (context.resource.kind === 'CustomResourceDefinition') compileCrdRules(context, compile);
    else if (DEVICE_KINDS.includes(context.resource.kind!)) compileDeviceSelectors(context.sites, compile);
    else compileAdmission(context.resource, compile);
  },
});

function compileField(
  { release, report, notChecked }: ResourceContext,
  field: Node,
  variables: Variables,
  results?: readonly string[],
): CelType {
  const parsed = parseCel(field.text);
  if ('problem' in parsed) {
    if (parsed.isOurLimit) notChecked(`a CEL expression, as ${parsed.problem}`);
    else report(field, `CEL compilation failed: Syntax error: ${parsed.problem}.`);
    return UNSURE;
  }
  try {
    const type = typeOf(parsed.tree, variables, release.version);
    if (!results || type.name === UNSURE.name || results.includes(type.name)) return type;
    const advice = type.name === 'dyn' ? ` Put ${results[0]}() around it.` : '';
    report(
      field,
      `This CEL expression must evaluate to ${listed(results, 'or')}, but its type is ${formatType(type)}.${advice}`,
    );
  } catch (error) {
    if (!(error instanceof CompileError)) throw error;
    const { word, meant, dependsOnRelease } = error.details;
    const at = word === undefined ? undefined : placeOfWord(field, word);
    const uncertain = release.isAssumed && dependsOnRelease;
    const advice = meant
      ? ` Did you mean '${meant}'?`
      : uncertain
        ? ' Releases differ in their functions; set kubernetesVersion to be sure.'
        : '';
    const fix = at && meant ? unsafeFix(`Change to ${meant}`, replaceSpan(at, meant)) : undefined;
    report(at ?? field, `CEL compilation failed: ${error.message}.${advice}`, { fix, uncertain });
  }
  return UNSURE;
}

/** Only where the word is written once, so that there is no doubt which one is meant. */
function placeOfWord({ source, start, end, traits }: Node, word: string): Span | undefined {
  if (traits?.derived || traits?.aliasOf) return undefined;
  const matches = [...source.text.slice(start, end).matchAll(/\w+/g)].filter(([text]) => text === word);
  return matches.length === 1
    ? source.span(start + matches[0]!.index, start + matches[0]!.index + word.length)
    : undefined;
}
