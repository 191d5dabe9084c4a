import { STATUS_CODES } from 'node:http';
import { Type, type Static } from 'typebox';

export const ErrorBody = Type.Object(
  {
    type: Type.Literal('Error'),
    errorType: Type.Literal('http'),
    httpStatus: Type.Integer(),
    label: Type.String(),
    description: Type.String(),
  },
  { title: 'Error' },
);
export type ErrorBody = Static<typeof ErrorBody>;

/** The error envelope that this API shares with the Catalogue API. */
export function toErrorBody(httpStatus: number, description: string): ErrorBody {
  const label = STATUS_CODES[httpStatus] ?? 'Error';
  return { type: 'Error', errorType: 'http', httpStatus, label, description };
}
