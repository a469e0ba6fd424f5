import { getSystemErrorMap } from "node:util";

/** The system's own words for a failure, such as `no space left on device`, without Node's codes around them. */
export function systemCause(error: unknown): string {
  const { errno = 0, code, message } = error as NodeJS.ErrnoException;
  if (code === "EISDIR") return "it is a folder";
  return getSystemErrorMap().get(errno)?.[1] ?? message;
}
