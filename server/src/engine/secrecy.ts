// Tells the redactor how each file is read.
import { yamlLibrary } from '../libraries';
import type { Database } from '../project/database';
import { fileKind, kindByName, yamlDocuments } from '../project/documents';
import { textOf } from '../project/files';
import { defineQuery } from '../project/query';
import { kubectlDialect } from '../text/dialects';
import { maskedFile, redact, redactText, shownData, type MaskedFile, type Reading } from '../text/redactor';
import { fileRange, type Span } from '../text/source';
import type { Node } from '../text/tree';
import { isSound, type YamlDocument } from '../text/yaml/document';
import { parseYaml } from '../text/yaml/parse';

/** Redacts text that speaks of some places. */
export function redactAbout(db: Database, text: string, places: readonly Span[]): string {
  const subjects = places.map(fileRange).map((range) => ({ ...range, subject: maskedFileOf(db, range.file) }));
  const shown = subjects.map(({ subject }) => subject.masked);
  return subjects.reduce(
    (result, { subject, start, end }) => redact(result, subject, subject.text.slice(start, end), shown),
    redactText(text),
  );
}

/** A file in a version that the workspace no longer holds. */
export function maskedOldFile(db: Database, path: string, text: string): MaskedFile {
  return maskedFile(
    text,
    readingOf(db, path, text, () => parseYaml(path, text, kubectlDialect)),
  );
}

/** An object as it may be shown. */
export function shownYaml(root: Node): string {
  return yamlLibrary().stringify(shownData(root), { version: '1.1', lineWidth: 0, aliasDuplicateObjects: false });
}

/** A file as it may be shown. */
export const maskedTextOf = (db: Database, path: string): string => maskedFileOf(db, path).masked;

export const maskedFileOf = (db: Database, path: string): MaskedFile => db.get(maskedFiles, path);

const maskedFiles = defineQuery('masked file', (db, path: string) => {
  const text = textOf(db, path) ?? '';
  return maskedFile(
    text,
    readingOf(db, path, text, () => db.get(yamlDocuments, path)),
  );
});

function readingOf(db: Database, path: string, text: string, parse: () => readonly YamlDocument[]): Reading {
  const kind = fileKind(db, path);
  if (kind === 'ini' || kind === 'ignition') return 'variables';
  const documents = parse();
  if (kind !== 'data' || /\b(apiVersion|kind)"?:/i.test(text) || /kustomization[^/]*$/i.test(path)) return documents;
  // With no header, it may be what a secretGenerator reads.
  return kindByName(path) && !path.endsWith('.json') && documents.every(isSound) ? documents : 'foreign';
}
