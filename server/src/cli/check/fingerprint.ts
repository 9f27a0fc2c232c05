// What identifies a finding wherever its lines move: its rule, its document's object and its masked line.
// It is part of the baseline format, version 1.
import type { Finding } from '../../engine/finding';
import { sha256 } from '../../host/digest';
import { kubernetesDocuments } from '../../kubernetes/classify';
import type { Database } from '../../project/database';
import { fileKind, yamlDocuments } from '../../project/documents';
import { textOf } from '../../project/files';
import { LineMap } from '../../text/lines';
import { documentCovering } from '../../text/yaml/document';
import { remember } from '../../util/memo';
import { maskedForFingerprints } from './fingerprint-mask';

const LONGEST_LINE = 400;

/** It remembers the texts, so make a new one after a fix. */
export function fingerprinter(db: Database): (finding: Finding) => string {
  const maskedLinesOf = remember((file) => {
    const documents = ['ini', 'ignition'].includes(fileKind(db, file)) ? [] : db.get(yamlDocuments, file);
    return new LineMap(maskedForFingerprints(textOf(db, file) ?? '', documents));
  });
  return (finding) => {
    const parts = [finding.rule, objectNameOf(db, finding), lineOf(finding, maskedLinesOf(finding.file))];
    return sha256(parts.join('\n')).slice(0, 32);
  };
}

function objectNameOf(db: Database, { file, start }: Finding): string {
  const root = documentCovering(kubernetesDocuments(db, file), start)?.root;
  return `${root?.get('kind')?.text ?? ''} ${root?.at('metadata', 'name')?.text ?? ''}`;
}

/** Without its comment, indentation and dash. */
function lineOf(finding: Finding, lines: LineMap): string {
  // Where the parser stops is a fact, while the cause of a syntax error is a guess that may improve.
  const { start } = (/^(ansible\/yaml-|yaml\/)syntax$/.test(finding.rule) && finding.related[0]) || finding;
  const { line: index, character: column } = lines.position(start);
  const line = lines.line(index);
  const length = Math.min(finding.end - finding.start, LONGEST_LINE);
  const near = line.length <= LONGEST_LINE ? line : line.slice(column, column + length);
  return near
    .replace(/\s#.*$/, '')
    .trim()
    .replace(/^- +/, '');
}
