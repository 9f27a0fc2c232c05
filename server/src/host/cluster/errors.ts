/** The check cannot go on. The message is one line for the user, and holds no credential. */
export class ClusterError extends Error {}

/** The server answered, but not with what was asked for. */
export class ApiRefusal extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

/** The server gave no answer. */
export class NoAnswer extends ClusterError {
  constructor(
    server: string,
    readonly reason: string,
  ) {
    super(`cannot reach ${server}: ${reason}`);
  }
}

const NETWORK_REASONS: Readonly<Record<string, string>> = {
  ECONNREFUSED: 'the connection was refused',
  ECONNRESET: 'the connection was cut',
  ENOTFOUND: 'its name does not resolve',
  EAI_AGAIN: 'its name could not be looked up',
  EHOSTUNREACH: 'there is no route to it',
  ENETUNREACH: 'there is no route to it',
  ETIMEDOUT: 'the connection timed out',
  EPROTO: 'the TLS handshake broke off',
  ERR_SSL_WRONG_VERSION_NUMBER: 'it does not speak TLS',
};

export function networkReason(error: unknown): string {
  const { code = '', message } = error as NodeJS.ErrnoException;
  return NETWORK_REASONS[code] ?? firstLine(message || code);
}

export function firstLine(text: string, longest = 300): string {
  const [line = ''] = text.trim().split(/\r?\n/);
  return line.length > longest ? `${line.slice(0, longest - 1)}…` : line;
}
