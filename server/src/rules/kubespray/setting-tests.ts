// A vocabulary for the tables of settings that Kubespray refuses together, or that need one another.
import type { HostView, Setting } from '../../ansible/kubespray/host-view';

/** Every test fails on an unknown value. */
export type Test = (setting: Setting) => boolean;

/** By the name of the variable. */
export type Tests = Readonly<Record<string, Test>>;

export function is(...values: readonly unknown[]): Test {
  return ({ value }) => values.includes(value);
}

export function isNot(...values: readonly unknown[]): Test {
  return ({ value }) => value !== undefined && !values.includes(value);
}

export const isFilled: Test = ({ value }) => typeof value === 'string' && value !== '';

/** The settings, if each passes its test. */
export function passing(host: HostView, tests: Tests): Setting[] | undefined {
  const passes = Object.entries(tests).every(([name, test]) => test(host.get(name)));
  return passes ? Object.keys(tests).map((name) => host.get(name)) : undefined;
}
