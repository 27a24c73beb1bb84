export function sum(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

/**
 * Splits `total` into whole parts in proportion to `shares`, none of them negative. Whole shares that already add up
 * to it come back unchanged; shares that are all zero count as equal.
 */
export function apportion(total: number, shares: readonly number[]): number[] {
  const whole = sum(shares);
  let running = 0;
  let given = 0;
  return shares.map((share, index) => {
    running += share;
    const due = Math.round(total * (whole > 0 ? running / whole : (index + 1) / shares.length));
    const part = due - given;
    given = due;
    return part;
  });
}
