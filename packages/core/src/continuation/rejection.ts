/** How a call failed, before any of its reply came. */
export interface Failure {
  status: number | undefined;
  message: string;
}

/**
 * `stateless`: the account or the server keeps no responses, so asking again is useless. `handle`: this one is unknown.
 * `request`: it was refused in words that we do not know, which the stored state may have caused.
 */
export type Rejection = "stateless" | "handle" | "request";

export const HANDLE_IGNORED = "The server ignored previous_response_id.";

const ABOUT_HANDLE = /previous[_ ]response/i;
const UNSUPPORTED = /zero data retention|unsupported|not supported|unknown parameter/i;
const BAD_REQUEST = new Set<number | undefined>([400, 404, 422]);

/** Undefined for a failure that a whole request would have met too, such as a rate limit or an outage. */
export function rejectionOf({ status, message }: Failure, wasContinued: boolean): Rejection | undefined {
  if (BAD_REQUEST.has(status) && /\bstore\b/i.test(message)) return "stateless";
  if (!wasContinued) return undefined;
  if (message.includes(HANDLE_IGNORED)) return "stateless";
  if (ABOUT_HANDLE.test(message)) return UNSUPPORTED.test(message) ? "stateless" : "handle";
  return BAD_REQUEST.has(status) ? "request" : undefined;
}
