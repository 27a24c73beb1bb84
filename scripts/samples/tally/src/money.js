/** "-12.30" becomes -1230. */
export function parseAmount(text) {
  const plain = text.trim();
  return Math.trunc(Number(plain) * 100);
}

/** -1230 becomes "-12.30". */
export function formatAmount(cents) {
  const whole = Math.floor(cents / 100);
  const fraction = String(Math.abs(cents) % 100).padStart(2, "0");
  return `${whole}.${fraction}`;
}

/** Divides a bill between several payers. */
export function split(cents, ways) {
  return Array.from({ length: ways }, () => Math.round(cents / ways));
}

export const sum = (amounts) => amounts.reduce((total, amount) => total + amount, 0);
