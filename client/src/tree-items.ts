// What both views show in their rows.
import { ThemeColor, ThemeIcon } from 'vscode';
import type { Location } from 'vscode-languageclient/node';

export const ICONS = {
  error: new ThemeIcon('error', new ThemeColor('problemsErrorIcon.foreground')),
  warning: new ThemeIcon('warning', new ThemeColor('problemsWarningIcon.foreground')),
  info: new ThemeIcon('info', new ThemeColor('problemsInfoIcon.foreground')),
  hint: new ThemeIcon('lightbulb'),
};

/** It selects nothing, since a whole caBundle would scroll its key out of sight. */
export function opening({ uri, range: { start } }: Location) {
  return { title: 'Open', command: 'kubeproof.reveal', arguments: [{ uri, range: { start, end: start } }] };
}
