/** Gives up on work when the signal fires, as a provider or a callback of someone else's may ignore it. */
export async function untilAborted<Result>(signal: AbortSignal, work: () => Promise<Result>): Promise<Result> {
  signal.throwIfAborted();
  const { promise, reject } = Promise.withResolvers<never>();
  const stop = (): void => reject(signal.reason);
  signal.addEventListener("abort", stop);
  try {
    return await Promise.race([promise, (async () => work())()]);
  } finally {
    signal.removeEventListener("abort", stop);
  }
}
