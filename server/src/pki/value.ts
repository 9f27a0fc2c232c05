// Certificates and keys as they stand in a YAML value.
import type { KeyObject } from 'node:crypto';
import { replaceValue, type Edits } from '../text/edit/edits';
import { decodeBase64 } from '../values/base64';
import type { Node } from '../text/tree';
import { isCertificate, parseCertificate, type Certificate, type Unreadable } from './certificate';
import { publicHalfOf } from './keys';
import { PKI_LIMITS } from './limits';
import { isKeyLabel, readPem, type PemBlock } from './pem';

/** How a field is meant to hold PEM: as the text itself, or as its base64. */
export type Encoding = 'pem' | 'base64';

/** What Go finds in some PEM text. Nothing is parsed, and no library loaded, until it is asked for. */
export class Pem {
  readonly blocks: readonly PemBlock[];
  private parsedCertificates: readonly (Certificate | Unreadable)[] | undefined;
  private parsedKey: { readonly key: KeyObject | undefined } | undefined;

  constructor(readonly text: string) {
    this.blocks = readPem(text);
  }

  get certificateBlocks(): PemBlock[] {
    return this.blocks.filter(({ label, hasHeaders }) => label === 'CERTIFICATE' && !hasHeaders);
  }

  /** One for each of `certificateBlocks`. */
  get parsed(): readonly (Certificate | Unreadable)[] {
    const parse = ({ bytes }: PemBlock, index: number) =>
      index < PKI_LIMITS.certificatesInValue ? parseCertificate(bytes) : { refusal: undefined };
    return (this.parsedCertificates ??= this.certificateBlocks.map(parse));
  }

  /** Those that Go loads, in their order. */
  get certificates(): Certificate[] {
    return this.parsed.filter(isCertificate);
  }

  /** False if it may hold a certificate that Go loads and we could not. */
  get isFullyRead(): boolean {
    return this.parsed.every((parsed) => isCertificate(parsed) || parsed.refusal !== undefined);
  }

  /** How many blocks start as a certificate, on a line of their own, and are skipped all the same. */
  get damagedCount(): number {
    return (this.text.match(/^[ \t]*-----BEGIN CERTIFICATE-----/gm)?.length ?? 0) - this.certificateBlocks.length;
  }

  /** Nothing at all, or a line break as scaffolding tools leave it (`Cg==`, `XG4=`). */
  get isBlank(): boolean {
    return /^(\s*|\\n)$/.test(this.text);
  }

  /** The one that Go takes as the private key. */
  get keyBlock(): PemBlock | undefined {
    return this.blocks.find(({ label }) => isKeyLabel(label));
  }

  /** The public half of the private key, if that can be read. */
  get key(): KeyObject | undefined {
    const block = this.keyBlock;
    return (this.parsedKey ??= { key: block && publicHalfOf(block.bytes) }).key;
  }
}

export interface PemField {
  readonly node: Node;
  readonly encoding: Encoding;
}

const cache = { pem: new WeakMap<Node, Pem>(), base64: new WeakMap<Node, Pem>() };

/** Undefined if the field is absent, unknown, no string, or base64 that Go refuses. */
export function pemIn(field: PemField | undefined): Pem | undefined {
  const written = field?.node.string;
  if (!field || written === undefined) return undefined;
  let pem = cache[field.encoding].get(field.node);
  if (!pem) {
    const text = field.encoding === 'pem' ? written : decodeBase64(written)?.toString('latin1');
    if (text !== undefined) cache[field.encoding].set(field.node, (pem = new Pem(text)));
  }
  return pem;
}

export function pemField(node: Node | undefined, encoding: Encoding): PemField | undefined {
  return node && { node, encoding };
}

/** The certificates that Go loads from a field; none where `pemIn` gives nothing. */
export function certificatesIn(field: PemField | undefined): Certificate[] {
  return pemIn(field)?.certificates ?? [];
}

/** What a client will trust. Empty where that is nothing, or where a limit left some of it unread. */
export function anchorsIn(field: PemField | undefined): Certificate[] {
  const pem = pemIn(field);
  return pem?.isFullyRead ? pem.certificates : [];
}

/** Makes this PEM text the field's value. */
export function replacePem({ node, encoding }: PemField, text: string): Edits {
  return replaceValue(node, encoded(text, encoding));
}

/** PEM text as a field of this encoding spells it. */
export function encoded(text: string, encoding: Encoding): string {
  return encoding === 'pem' ? text : Buffer.from(text, 'latin1').toString('base64');
}
