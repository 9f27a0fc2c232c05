// Hands the redactor the documents that it needs.
import type { Database } from '../project/database';
import { fileKind, yamlDocuments } from '../project/documents';
import { textOf } from '../project/files';
import { kubectlDialect } from '../text/dialects';
import { maskedText, redact } from '../text/redactor';
import { fileRange, type Span } from '../text/source';
import { documentCovering, type YamlDocument } from '../text/yaml/document';
import { parseYaml } from '../text/yaml/parse';

/** Redacts text that speaks of some places. */
export function redactAbout(db: Database, text: string, places: readonly Span[]): string {
  const documents = places.flatMap((place) => {
    const { file, start } = fileRange(place);
    return documentCovering(documentsOf(db, file), start) ?? [];
  });
  return redact(text, documents);
}

/** A file as it may be shown, in a version that the workspace no longer holds. */
export function maskedOldText(db: Database, path: string, text: string): string {
  return maskedText(text, isYaml(db, path) ? parseYaml(path, text, kubectlDialect) : []);
}

/** A file as it may be shown. */
export function maskedTextOf(db: Database, path: string): string {
  return maskedText(textOf(db, path) ?? '', documentsOf(db, path));
}

function documentsOf(db: Database, path: string): readonly YamlDocument[] {
  return isYaml(db, path) ? db.get(yamlDocuments, path) : [];
}

function isYaml(db: Database, path: string): boolean {
  const kind = fileKind(db, path);
  return kind !== 'ini' && kind !== 'ignition';
}
