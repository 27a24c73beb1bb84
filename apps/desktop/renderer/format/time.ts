const MINUTE = 60_000;
const HOUR = 60 * MINUTE;
const DAY = 24 * HOUR;

const date = new Intl.DateTimeFormat(undefined, { dateStyle: "medium" });
const dateTime = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

export function formatDate(time: number): string {
  return date.format(time);
}

export function formatDateTime(time: number): string {
  return dateTime.format(time);
}

/** `5 min ago`, or the date once a week has passed. */
export function formatAgo(time: number, now: number): string {
  const age = now - time;
  if (age < -MINUTE || age >= 7 * DAY) return formatDate(time);
  if (age < MINUTE) return "just now";
  if (age < HOUR) return `${Math.floor(age / MINUTE)} min ago`;
  if (age < DAY) return `${Math.floor(age / HOUR)} h ago`;
  return `${Math.floor(age / DAY)} d ago`;
}
