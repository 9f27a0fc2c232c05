// What keeps a YAML, JSON or TOML text from being read.
import type { ParseError } from 'jsonc-parser/lib/esm/main.js';
import { jsonLibrary, tomlLibrary } from '../../libraries';
import { lineEnd, LineMap, lineStart } from '../../text/lines';
import { hasTemplateLogic, maskPlaceholders, PLACEHOLDER } from '../../text/placeholders';
import type { Span } from '../../text/source';
import { quote } from '../../text/wording';
import type { YamlDocument } from '../../text/yaml/document';
import { parseWithin } from '../../text/yaml/embedded';
import { parseJson } from '../../util/json';
import { rememberEach } from '../../util/memo';
import type { RuleContext } from '../rule';
import { reportSyntax } from '../yaml/syntax';
import type { EmbeddedText } from './texts';

interface Fault {
  readonly offset: number;
  readonly reason: string;
}

const TEMPLATES = 'templates in ConfigMaps, Secrets and Helm values';
/** Marks that programs fill in when they read their own configuration: Symfony's, Nomad's and Levant's, Java's. */
const OWN_MARK = /%[\w.():]+%|\[\[ .* \]\]|@[\w.]+@|%\(\w+\)s|\$\(\w+\)/;

const JSON_REASONS: Readonly<Record<string, string>> = {
  InvalidSymbol: 'a key or a string needs double quotes',
  PropertyNameExpected: 'a key in double quotes is expected',
  CommaExpected: 'a comma is missing before this',
  EndOfFileExpected: 'text follows the end of the value',
  InvalidCharacter: 'a string holds a tab or another control character',
  UnexpectedEndOfString: 'a string is not closed on its line',
};

export function reportUnreadable(context: RuleContext, embedded: EmbeddedText): void {
  const { text } = embedded.source;
  // git-crypt leaves bytes that are no text, and SOPS turns any format that it does not know into JSON.
  if (text.includes('\0') || /^\{\s*"data": *"ENC\[/.test(text)) return;
  if (embedded.language === 'YAML') checkYaml(context, embedded);
  else checkJsonOrToml(context, embedded);
}

function checkYaml(context: RuleContext, embedded: EmbeddedText): void {
  for (const document of documentsOf(embedded)) {
    if (document.isTemplate) context.notChecked(TEMPLATES);
    reportSyntax(document, (at, reason) => refuse(context, embedded, at, reason));
    if (document.problems.length > 0 || hasTemplateLogic(embedded.source.text) || isForFluentBit(document)) continue;
    for (const { earlier, later } of document.repeatedKeys) {
      const fault = `${quote(later.name)} is set twice in one mapping of ${embedded.label}.`;
      context.report(later.key, `${fault} Its program refuses that, or loses a value.`, {
        uncertain: true,
        related: [{ at: earlier.key, message: 'The first value.' }],
      });
    }
  }
}

function checkJsonOrToml(context: RuleContext, embedded: EmbeddedText): void {
  const { text } = embedded.source;
  const faultIn = embedded.language === 'JSON' ? jsonFault : tomlFault;
  const fault = faultIn(text) && faultIn(maskPlaceholders(text, '1', ' '));
  if (!fault) return;
  if (mayComeFromPlaceholder(text, fault.offset)) return context.notChecked(TEMPLATES);
  const start = Math.min(fault.offset, text.trimEnd().length - 1);
  const restOfWord = /^[^\s,:\]}]*/.exec(text.slice(start + 1, start + 60))![0];
  refuse(context, embedded, embedded.source.span(start, start + 1 + restOfWord.length), fault.reason);
}

function refuse({ report, notChecked }: RuleContext, embedded: EmbeddedText, at: Span, reason: string): void {
  const { language, source, label, isHelmValues, entry } = embedded;
  if (OWN_MARK.test(linesAt(at.source.text, at.start)) || hasTemplateLogic(source.text)) return notChecked(TEMPLATES);
  const clause = reason.replace(/^[A-Z](?![A-Z])/, (initial) => initial.toLowerCase()).replace(/\.$/, '');
  report(at, `${label} is not valid ${language}: ${clause}.`, {
    uncertain: !isHelmValues,
    related: entry && [{ at: entry, message: 'The file is listed here.' }],
  });
}

export const documentsOf = rememberEach(({ source }: EmbeddedText) => parseWithin(source));

/** It reads a mapping as a list of settings, in which `rename` or `add` may stand many times. */
function isForFluentBit({ root }: YamlDocument): boolean {
  return ['inputs', 'filters', 'outputs'].some((section) => root?.at('pipeline', section));
}

function linesAt(text: string, offset: number): string {
  return text.slice(lineStart(text, Math.max(0, lineStart(text, offset) - 1)), lineEnd(text, offset));
}

/** One within quotes leaves the syntax as it is. */
function mayComeFromPlaceholder(text: string, offset: number): boolean {
  const lines = linesAt(text, offset).trim();
  return /\{\{[^}]*"/.test(lines) || PLACEHOLDER.test(lines.replace(/"(?:[^"\\\n]|\\.)*"/g, '""'));
}

function jsonFault(text: string): Fault | undefined {
  // A single word is a blank to be filled in, and some programs read one value from each line.
  if (isJson(text) || !/[{[]/.test(text) || text.trim().split('\n').every(isJson)) return undefined;
  const { parseJson, printParseErrorCode } = jsonLibrary();
  const errors: ParseError[] = [];
  parseJson(text, errors);
  const [error] = errors;
  // Comments show that its program reads a looser dialect, such as JSON5.
  if (!error || /(^|\s)(\/\/|\/\*|# )/m.test(text.replace(/"(?:[^"\\\n]|\\.)*"/g, ''))) return undefined;
  const before = text.slice(0, error.offset).trimEnd();
  if (before.endsWith(',') && /[}\]]/.test(text[error.offset] ?? ''))
    return { offset: before.length - 1, reason: 'no comma may follow the last member' };
  const code = printParseErrorCode(error.error);
  return { offset: error.offset, reason: JSON_REASONS[code] ?? code.replace(/\B[A-Z]/g, ' $&').toLowerCase() };
}

const isJson = (text: string) => parseJson(text) !== undefined;

function tomlFault(text: string): Fault | undefined {
  const { parseToml, TomlError } = tomlLibrary();
  try {
    parseToml(text, { integersAsBigInt: true });
    return undefined;
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    const offset = new LineMap(text).offset({ line: error.line - 1, character: error.column - 1 });
    // The lines after the first quote the text, which may hold a secret.
    return { offset, reason: error.message.split('\n')[0]!.replace('Invalid TOML document: ', '') };
  }
}
