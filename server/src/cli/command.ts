import { parseArgs } from 'node:util';
import { closest } from '../util/similar';

const SECONDS_A_DAY = 86_400;

/** What those who know kubectl or other linters type, with the flag that does it here. */
const FAMILIAR_FLAGS = new Map([
  ['n', 'namespace'],
  ['o', 'format'],
  ['output', 'format'],
  ['strict', 'fail-on'],
  ['write', 'fix'],
]);

/** Shown as one line, with exit status 2. */
export class UsageError extends Error {}

export interface Flag {
  /** What stands for its value in the help; a switch has none. */
  readonly value?: string;
  readonly help: string;
}

export const TEXT_OR_JSON: Flag = { value: 'NAME', help: 'text, json' };

export interface Command {
  readonly name: string;
  readonly operands?: string;
  readonly summary: string;
  readonly flags: Readonly<Record<string, Flag>>;
  /** Gives the exit status, or nothing if the process goes on. */
  run(args: Arguments): number | undefined | Promise<number | undefined>;
}

export class Arguments {
  constructor(
    readonly operands: readonly string[],
    private readonly values: Readonly<Record<string, unknown>>,
  ) {}

  has(flag: string): boolean {
    return flag in this.values;
  }

  /** Of a command whose `format` is TEXT_OR_JSON. */
  wantsJson(): boolean {
    return this.choice('format', ['text', 'json']) === 'json';
  }

  /** Refuses flags that mean nothing without another. */
  refuseWithout(needed: string, flags: readonly string[]): void {
    const given = flags.find((flag) => this.has(flag));
    if (given && !this.has(needed)) throw new UsageError(`--${given} needs --${needed}`);
  }

  /** Of a repeated flag, the last. */
  value(flag: string): string | undefined {
    return this.all(flag).at(-1);
  }

  all(flag: string): readonly string[] {
    return (this.values[flag] ?? []) as string[];
  }

  /** Of a flag that may be repeated, or take several names with commas between them. */
  names(flag: string): string[] {
    return [...new Set(this.all(flag).flatMap((list) => list.split(',')))];
  }

  choice<Choice extends string>(flag: string, choices: readonly Choice[]): Choice | undefined {
    return this.all(flag)
      .map((value) => oneOf(choices, value, flag))
      .at(-1);
  }

  choices<Choice extends string>(flag: string, choices: readonly Choice[]): Choice[] {
    return this.names(flag).map((value) => oneOf(choices, value, flag));
  }

  seconds(flag: string): number | undefined {
    const text = this.value(flag);
    if (text === undefined) return undefined;
    // kubectl and helm write their time limits with a unit.
    const seconds = Number(text.replace(/(?<=\d)s$/, ''));
    if (seconds >= 0.001 && seconds <= SECONDS_A_DAY) return seconds;
    throw new UsageError(`--${flag} takes a number of seconds, not "${text}"`);
  }
}

function oneOf<Choice extends string>(choices: readonly Choice[], value: string, flag: string): Choice {
  const choice = choices.find((candidate) => candidate === value);
  if (choice === undefined) throw new UsageError(`--${flag} takes one of ${choices.join(', ')}, not "${value}"`);
  return choice;
}

export function parseArguments({ name, flags, operands }: Command, args: string[]): Arguments {
  const options = Object.fromEntries(
    Object.entries(flags).map(([flag, { value }]) => [
      flag,
      { type: value ? 'string' : 'boolean', multiple: true } as const,
    ]),
  );
  const { values, tokens, positionals } = parseArgs({ args, options, strict: false, tokens: true });
  for (const token of tokens) {
    if (token.kind !== 'option') continue;
    const flag = Object.hasOwn(flags, token.name) ? flags[token.name] : undefined;
    if (!flag) {
      const known = Object.keys(flags);
      const meant = known.find((other) => other === FAMILIAR_FLAGS.get(token.name)) ?? closest(token.name, known);
      throw new UsageError(
        `unknown option ${token.rawName}; ${meant ? `did you mean --${meant}?` : `see "kubeproof ${name} --help"`}`,
      );
    }
    // An empty value is as a rule a variable that was never set.
    if (flag.value && (!token.value || token.value.startsWith('--')))
      throw new UsageError(`${token.rawName} needs a value: ${flag.value}`);
    if (!flag.value && token.value !== undefined) throw new UsageError(`${token.rawName} takes no value`);
  }
  if (!operands && positionals.length > 0)
    throw new UsageError(`"kubeproof ${name}" takes no argument "${positionals[0]}"`);
  return new Arguments(positionals, values);
}

export function usageOf({ name, operands, summary, flags }: Command): string {
  const rows = Object.entries(flags).map(
    ([flag, { value, help }]) => `  ${`--${flag} ${value ?? ''}`.padEnd(30)}${help}`,
  );
  const synopsis = ['Usage: kubeproof', name, rows.length > 0 && '[OPTIONS]', operands].filter(Boolean).join(' ');
  return [synopsis, summary, rows.join('\n')].filter(Boolean).join('\n\n');
}
