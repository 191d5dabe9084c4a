export interface OperationalErrorOptions extends ErrorOptions {
  /** Identifies the cause. Code branches on this, and never on the message. */
  code?: string;
  /** What an operator can do about the error, in whole sentences. */
  remediation?: string;
}

/** An expected failure, reported to the user without a stack trace. */
export class OperationalError extends Error {
  static defaultCode = 'INVALID_INPUT';
  readonly code: string;
  readonly remediation?: string;

  constructor(message: string, { code, remediation, ...options }: OperationalErrorOptions = {}) {
    super(message, options);
    this.code = code ?? new.target.defaultCode;
    this.remediation = remediation;
  }
}

/** A service was unreachable or sent an unusable response. A retry may succeed. */
export class UnavailableError extends OperationalError {
  static override defaultCode = 'UNAVAILABLE';
}

/** A retry cannot succeed until the input or the configuration changes. */
export class PermanentError extends OperationalError {
  static override defaultCode = 'PERMANENT_FAILURE';
}

export function toError(thrown: unknown): Error {
  return thrown instanceof Error ? thrown : new Error(String(thrown));
}

/** Joins the message and any remediation, for a log line or a terminal. */
export function formatError(thrown: unknown): string {
  const { message, remediation } = toError(thrown) as OperationalError;
  return remediation ? `${message} ${remediation}` : message;
}
