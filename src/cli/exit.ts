/** The command's exit statuses. */
export const EXIT = { done: 0, failed: 1, badInput: 2, cancelled: 130 } as const;

/** The command was given something that it cannot use. The message is all that the user sees. */
export class UsageError extends Error {}
