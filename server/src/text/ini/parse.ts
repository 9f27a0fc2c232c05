// Reads an INI inventory as Ansible does, but goes on after a line that Ansible would stop at.
import { LIMITS } from '../../util/limits';
import { Source, type Span } from '../source';
import { Node, type Field } from '../tree';
import type { RepeatedKey, SyntaxProblem, YamlDocument } from '../yaml/document';
import { iniDialect, pythonValue } from './python';
import { splitWords, type Word } from './words';

/**
 * A section is a block map whose key is the group's name. Its fields are variables, child groups with no value, or
 * host lines: flow maps whose key is the host pattern.
 */
interface IniSection {
  readonly type: 'hosts' | 'children' | 'vars';
  readonly node: Field;
}

/** `root` lists the sections' nodes. */
export interface IniDocument extends YamlDocument {
  readonly sections: readonly IniSection[];
}

const LINE = /[^\n\r\v\f\x85\u2028\u2029]+/g;
const HEADER = /^\[([^:\]\s]+)(?::(\w+))?\]\s*(?:#.*)?$/;
const GROUP_NAME = /^([^:\]\s]+)\s*(?:#.*)?$/;

export function parseIni(file: string, text: string): IniDocument {
  const source = new Source(file, text, iniDialect);
  const reader = new IniReader(source);
  if (text.length > LIMITS.iniCharacters) {
    const message = `it is longer than ${LIMITS.iniCharacters} characters`;
    reader.problems.push({ at: source.span(0, 1), message, isLimit: true });
  } else {
    for (const { 0: line, index } of text.matchAll(LINE))
      reader.read(line.trim(), index + line.length - line.trimStart().length);
  }
  const { sections, problems, repeatedKeys } = reader;
  const root = new Node('list', 'block', source, 0, text.length);
  root.children = sections.map(({ node }) => Object.assign(node, { parent: root }));
  return { source, root, sections, problems, repeatedKeys, isTemplate: false };
}

class IniReader {
  readonly sections: IniSection[] = [];
  readonly problems: SyntaxProblem[] = [];
  readonly repeatedKeys: RepeatedKey[] = [];
  private members: Field[] = [];
  private variables = new Map<string, Field>();
  /** The lines below a broken header could be of any type. */
  private isBelowBrokenHeader = false;

  constructor(private readonly source: Source) {}

  read(line: string, start: number): void {
    if (line === '' || line.startsWith('#') || line.startsWith(';')) return;
    const at = this.source.span(start, start + line.length);
    const header = HEADER.exec(line);
    if (header) return this.header(header[1]!, header[2] ?? 'hosts', at);
    if (line.startsWith('[') && line.endsWith(']'))
      return this.failHeader(at, "A section's name cannot be empty or hold spaces (Invalid section entry)");
    if (/^\[[^\]]*$|^\[[\w-]+(:[a-z]+)?\]\s+;/.test(line) && !line.includes('=')) {
      return this.failHeader(
        at,
        'A section header must end with "]", and only a comment that starts with "#" may follow it',
      );
    }
    if (this.isBelowBrokenHeader) return;
    if (this.sections.length === 0) this.open('hosts', 'ungrouped', at, at);
    const { type } = this.sections.at(-1)!;
    if (type === 'hosts') this.hostLine(line, at);
    else if (type === 'vars') this.variableLine(line, at);
    else this.childLine(line, at);
  }

  private header(name: string, type: string, at: Span): void {
    if (type !== 'hosts' && type !== 'children' && type !== 'vars') {
      return this.failHeader(at, 'Only ":children" or ":vars" may follow a group\'s name (Section has unknown type)');
    }
    this.open(type, name, this.source.span(at.start + 1, at.start + 1 + name.length), at);
  }

  private open(type: IniSection['type'], name: string, key: Span, at: Span): void {
    const node = named(new Node('map', 'block', this.source, at.start, at.end), name, key);
    node.children = this.members = [];
    this.variables = new Map();
    this.isBelowBrokenHeader = false;
    this.sections.push({ type, node });
  }

  private hostLine(line: string, at: Span): void {
    const { words, unfinishedAt } = splitWords(line, at.start);
    if (unfinishedAt !== undefined)
      this.fail(this.source.span(unfinishedAt, at.end), 'A quote or an escape is left open (No closing quotation)');
    const [pattern, ...assignments] = words;
    if (!pattern) return;
    const host = named(new Node('map', 'flow', this.source, pattern.end, words.at(-1)!.end), pattern.text, pattern);
    const bare = assignments.find(({ text }) => text.indexOf('=') <= 0);
    if (bare) {
      const advice = / =|= /.test(line) ? 'with no spaces around "="' : 'and a value with spaces needs quotes';
      const message = `Each word after a host must be key=value, ${advice} (Expected key=value host variable assignment)`;
      this.fail(this.source.span(bare.start, bare.end), message);
    }
    const fields = new Map<string, Field>();
    for (const word of bare ? [] : assignments)
      this.remember(fields, Object.assign(this.assignment(word), { parent: host }));
    host.children = [...fields.values()];
    this.add(host);
  }

  private assignment({ text, start, end }: Word): Field {
    const name = text.slice(0, text.indexOf('='));
    const isKeyBare = this.source.text.startsWith(`${name}=`, start);
    const valueStart = isKeyBare ? start + name.length + 1 : start;
    const value = pythonValue(text.slice(name.length + 1), this.source.span(valueStart, end));
    if (!isKeyBare) value.traits = { derived: true };
    return named(value, name, { start, end: isKeyBare ? start + name.length : end });
  }

  private variableLine(line: string, at: Span): void {
    const equals = line.indexOf('=');
    if (equals < 0) return this.fail(at, 'A line of a :vars section must be key=value (Expected key=value)');
    const name = line.slice(0, equals).trimEnd();
    const text = line.slice(equals + 1).trimStart();
    const value = pythonValue(text, this.source.span(at.end - text.length, at.end));
    const field = named(value, name, { start: at.start, end: at.start + name.length });
    this.remember(this.variables, field);
    this.add(field);
  }

  private childLine(line: string, at: Span): void {
    const name = GROUP_NAME.exec(line)?.[1];
    if (name === undefined)
      return this.fail(at, "A line of a :children section must be one group's name (Expected group name)");
    const end = at.start + name.length;
    this.add(named(new Node('scalar', 'plain', this.source, end, end, 'None'), name, { start: at.start, end }));
  }

  private remember(fields: Map<string, Field>, later: Field): void {
    const earlier = fields.get(later.name);
    if (earlier) this.repeatedKeys.push({ earlier, later });
    fields.set(later.name, later);
  }

  private add(member: Field): void {
    member.parent = this.sections.at(-1)!.node;
    member.parent.end = member.end;
    this.members.push(member);
  }

  private failHeader(at: Span, message: string): void {
    this.isBelowBrokenHeader = true;
    this.fail(at, message);
  }

  private fail(at: Span, message: string): void {
    this.problems.push({ at, message });
  }
}

function named(node: Node, name: string, key: { start: number; end: number }): Field {
  return Object.assign(node, { name, keyStart: key.start, keyEnd: key.end });
}
