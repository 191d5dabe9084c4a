import { UnavailableError } from '../errors.ts';

/**
 * Returns an error that describes the TLS certificate problem behind `error`, if there is one. It
 * matches messages, because client libraries wrap Node's error and drop its code.
 */
export function toCertificateError(service: string, error: unknown): UnavailableError | undefined {
  if (!(error instanceof Error)) return undefined;
  const createError = (problem: string, remediation: string) =>
    new UnavailableError(`${service}’s ${problem}.`, { code: 'INVALID_CERTIFICATE', remediation });

  const { message, cause } = error;
  const [untrusted] =
    /self.signed certificate|unable to (verify|get) .*certificate/.exec(message) ?? [];
  if (untrusted) {
    return createError(
      `certificate is not trusted (${untrusted})`,
      'Set NODE_EXTRA_CA_CERTS to the PEM file of the CA that signed it, and restart.',
    );
  }
  if (/does not match certificate/.test(message))
    return createError('certificate is for another host name', 'Use that name in its URL.');
  const [outOfDate] = /certificate (has expired|is not yet valid)/.exec(message) ?? [];
  if (outOfDate) return createError(outOfDate, 'Renew it, or check this machine’s clock.');
  return toCertificateError(service, cause);
}
