/** After a provider refuses a request as too long, the next ones are at most this share of it. */
export const AFTER_OVERFLOW = 0.6;
