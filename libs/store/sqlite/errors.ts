import { OperationalError, PermanentError, toError, UnavailableError } from '../../errors.ts';
import { IndexMissingError, WritesHeldError } from '../store.ts';

export const LOCK_WAIT_MS = 10_000;

export class DamagedFileError extends PermanentError {}

/** The disk takes no more writes. */
export class DiskError extends UnavailableError {}

export function toFullDiskError(path: string): Error {
  return new DiskError(`The disk that holds ${path} is full.`, {
    code: 'STORE_DISK_FULL',
    remediation: 'Free some space, and indexing resumes by itself.',
  });
}

/** By SQLite's result code. */
const ERROR_KINDS = {
  5: 'busy',
  8: 'read-only',
  10: 'io',
  11: 'damaged',
  13: 'full',
  26: 'damaged',
} as const;

export function getErrorKind(
  error: unknown,
): (typeof ERROR_KINDS)[keyof typeof ERROR_KINDS] | undefined {
  const { code, errcode = 0 } = error as { code?: string; errcode?: number };
  // An extended code has its kind in the lowest byte.
  return code === 'ENOSPC' ? 'full' : ERROR_KINDS[(errcode & 0xff) as keyof typeof ERROR_KINDS];
}

/** Translates an error of the file or its disk. Any other error is returned unchanged. */
export function translateError(thrown: unknown, path: string): Error {
  const error: Error & { errcode?: number } = toError(thrown);
  // A rebuild has dropped it since the caller chose it.
  if (error.message.startsWith('no such table: pages_')) return new IndexMissingError();
  switch (getErrorKind(error)) {
    case 'damaged':
      return new DamagedFileError(`${path} is damaged.`, {
        code: 'STORE_CORRUPT',
        remediation:
          'Stop content-api, delete that file with its -wal and -shm files, ' +
          'and start again: all that it held is read again from the sources.',
      });
    case 'full':
      return toFullDiskError(path);
    case 'io':
      return new DiskError(
        `The disk that holds ${path} is full, over a quota or failing (SQLite code ${error.errcode}).`,
        {
          code: 'STORE_IO_ERROR',
          remediation: 'Free some space or repair the disk, and indexing resumes by itself.',
        },
      );
    case 'read-only':
      return new DiskError(`${path} is read-only.`, {
        code: 'STORE_READ_ONLY',
        remediation: 'Let this user write to it and to DATA_DIR.',
      });
    case 'busy':
      return new WritesHeldError(
        `Another process has kept ${path} locked for over ${LOCK_WAIT_MS / 1000} s.`,
        {
          code: 'STORE_LOCKED',
          remediation: 'End its transaction, or stop it, and indexing resumes by itself.',
        },
      );
    default:
      return error;
  }
}

export function translateOpenError(thrown: unknown, path: string): Error {
  const error = translateError(thrown, path);
  if (error instanceof OperationalError) return error;
  return new OperationalError(`Cannot open ${path} (${error.message}).`, {
    code: 'STORE_OPEN_FAILED',
    remediation: 'Check DATA_DIR.',
  });
}
