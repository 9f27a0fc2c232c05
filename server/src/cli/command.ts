import { parseArgs } from 'node:util';
import { closest } from '../text/similar';

/** Shown as one line, with exit status 2. */
export class UsageError extends Error {}

export interface Flag {
  /** What stands for its value in the help; a switch has none. */
  readonly value?: string;
  readonly help: string;
}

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
    private readonly values: ReadonlyMap<string, readonly string[]>,
  ) {}

  has(flag: string): boolean {
    return this.values.has(flag);
  }

  /** Of a repeated flag, the last. */
  value(flag: string): string | undefined {
    return this.all(flag).at(-1);
  }

  all(flag: string): readonly string[] {
    return this.values.get(flag) ?? [];
  }

  choice<Choice extends string>(flag: string, choices: readonly Choice[]): Choice | undefined {
    return this.choices(flag, choices).at(-1);
  }

  choices<Choice extends string>(flag: string, choices: readonly Choice[]): readonly Choice[] {
    const wrong = this.all(flag).find((value) => !choices.includes(value as Choice));
    if (wrong !== undefined) throw new UsageError(`--${flag} takes one of ${choices.join(', ')}, not "${wrong}"`);
    return this.all(flag) as readonly Choice[];
  }
}

export function parseArguments({ name, flags, operands }: Command, args: string[]): Arguments {
  const options = Object.fromEntries(Object.entries(flags).map(([flag, { value }]) => [flag, { type: value ? 'string' : 'boolean' } as const]));
  const { tokens, positionals } = parseArgs({ args, options, strict: false, tokens: true });
  const values = new Map<string, string[]>();
  for (const token of tokens) {
    if (token.kind !== 'option') continue;
    const flag = Object.hasOwn(flags, token.name) ? flags[token.name] : undefined;
    if (!flag) {
      const meant = closest(token.name, Object.keys(flags));
      throw new UsageError(`unknown option ${token.rawName}; ${meant ? `did you mean --${meant}?` : `see "kubeproof ${name} --help"`}`);
    }
    if (flag.value && (token.value === undefined || token.value.startsWith('--'))) throw new UsageError(`${token.rawName} needs a value: ${flag.value}`);
    if (!flag.value && token.value !== undefined) throw new UsageError(`${token.rawName} takes no value`);
    values.set(token.name, [...(values.get(token.name) ?? []), token.value ?? '']);
  }
  if (!operands && positionals.length > 0) throw new UsageError(`"kubeproof ${name}" takes no argument "${positionals[0]}"`);
  return new Arguments(positionals, values);
}

export function usageOf({ name, operands, summary, flags }: Command): string {
  const rows = Object.entries(flags).map(([flag, { value, help }]) => `  ${`--${flag} ${value ?? ''}`.padEnd(30)}${help}`);
  return [`Usage: kubeproof ${name} ${rows.length > 0 ? '[OPTIONS] ' : ''}${operands ?? ''}`.trimEnd(), '', summary, ...(rows.length > 0 ? ['', ...rows] : [])].join('\n');
}
