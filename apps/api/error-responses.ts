import { mapValues } from 'es-toolkit';
import { ErrorBody, toErrorBody } from '../../libs/http/error-body.ts';
import { LIMITS } from '../../libs/limits.ts';

export const BODY_TOO_LARGE = `The body is over the limit of ${LIMITS.webhookBytes} bytes.`;
export const NOT_READY = 'A service that this API needs is not ready. Try again shortly.';

/** When an operation answers with some status, and a `description` that it really sends. */
export interface ErrorCase {
  when: string;
  example: string;
}

export const describeUnavailable = (when: string): ErrorCase => ({
  when: `${when} Try again after \`Retry-After\` seconds.`,
  example: NOT_READY,
});

/** The error responses of a route's schema. */
export function describeErrors(cases: Record<number, ErrorCase>): Record<number, object> {
  return mapValues(cases, ({ when, example }, status) => ({
    ...ErrorBody,
    description: when,
    examples: [toErrorBody(Number(status), example)],
  }));
}
