import { TransportError } from "./transport.ts";

const TOO_LONG = /context[ _](?:length|size|window)|prompt is too long|input token count.{0,20} exceeds/i;
const LONGEST_ERROR = 500;

/** What a server said, as a failure of the right kind. One that comes within a stream has no status. */
export function serverError(heading: string, said: string, status?: number): TransportError {
  const words = said.slice(0, LONGEST_ERROR);
  const passes = status === undefined || status === 408 || status === 429 || status >= 500;
  const kind = status === 413 || TOO_LONG.test(words) ? "too-long" : passes ? "transient" : "refused";
  return new TransportError(kind, `${heading}: ${words}`);
}
