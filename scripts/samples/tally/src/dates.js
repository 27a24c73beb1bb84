/** Reads a statement's date as midnight UTC. */
export function parseDate(text) {
  const [year, month, day] = text.split("-").map(Number);
  const date = new Date(Date.UTC(year, month - 1, day));
  return date;
}

/** The month that a date falls in, as a key that sorts. */
export function monthOf(date) {
  return `${date.getUTCFullYear()}-${date.getUTCMonth() + 1}`;
}
