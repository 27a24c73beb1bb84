/** Why `fetch` failed. Its own message is the same for every fault of the network. */
export function fetchFault(error: unknown): string {
  const { cause, message } = error as Error & { cause?: NodeJS.ErrnoException };
  return cause?.message || cause?.code || message;
}
