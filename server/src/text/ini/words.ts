// Splits a host line as Python's shlex does for Ansible.

export interface Word {
  /** Without its quotes and escapes. */
  readonly text: string;
  readonly start: number;
  readonly end: number;
}

export interface Words {
  readonly words: readonly Word[];
  /** Where a quote opens that is never closed, or a backslash escapes nothing. */
  readonly unfinishedAt?: number;
}

const PIECE = /([^ \t'"\\#]+)|\\([^])|'([^']*)'|"([^"\\]*(?:\\[^][^"\\]*)*)"/y;

/** Positions count from `offset`. A `#` outside quotes ends the line, even within a word. */
export function splitWords(line: string, offset: number): Words {
  const words: Word[] = [];
  let at = 0;
  while (at < line.length && line[at] !== '#') {
    if (line[at] === ' ' || line[at] === '\t') {
      at++;
      continue;
    }
    const start = at;
    let text = '';
    while (at < line.length && !' \t#'.includes(line[at]!)) {
      PIECE.lastIndex = at;
      const piece = PIECE.exec(line);
      if (!piece) return { words, unfinishedAt: offset + at };
      text += piece[1] ?? piece[2] ?? piece[3] ?? piece[4]!.replace(/\\(["\\])/g, '$1');
      at = PIECE.lastIndex;
    }
    words.push({ text, start: offset + start, end: offset + at });
  }
  return { words };
}
