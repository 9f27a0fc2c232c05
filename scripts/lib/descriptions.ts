// Extracts the descriptions of built-in types and their fields from the typings of @kubernetes/client-node.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from './programs';

const MODELS = join(ROOT, 'node_modules/@kubernetes/client-node/dist/gen/models');
const COMMENTED = /\/\*\*\n\s*\* (.*)\n\s*\*\/\n\s*(?:export declare class|'([^']+)'\??:)/g;
const WIRE_NAME = /"name": "([^"]+)",\s*"baseName": "([^"]+)"/g;

/** By the client's class name, then by field; the empty field is the type itself. */
export function writeDescriptions(file: string): void {
  const classes = readdirSync(MODELS).flatMap((name) => /^(\w*V\d\w+)\.d\.ts$/.exec(name)?.[1] ?? []);
  const descriptions = Object.fromEntries(classes.map((name) => [name, descriptionsOf(name)]));
  if (!descriptions.V1PodSpec?.containers)
    throw new Error(`No field descriptions were found in ${MODELS}: the layout of its typings has changed.`);
  writeFileSync(file, JSON.stringify(descriptions));
}

function descriptionsOf(name: string): Record<string, string> {
  const read = (ending: string) => readFileSync(join(MODELS, name + ending), 'utf8');
  // The client renames fields that are keywords, such as `default`.
  const wireNames = new Map([...read('.js').matchAll(WIRE_NAME)].map(([, own, wire]) => [own, wire]));
  const comments = [...read('.d.ts').matchAll(COMMENTED)];
  return Object.fromEntries(
    comments.map(([, text = '', field]) => [
      wireNames.get(field) ?? field ?? '',
      text.replace(/\\(["'\\])/g, '$1').trim(),
    ]),
  );
}
