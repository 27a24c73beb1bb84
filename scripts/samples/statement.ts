/** Shop, smallest amount and largest, in cents. */
const SHOPS: [string, number, number][] = [
  ["HARBOUR MARKET", 1200, 9400],
  ["CORNER BAKERY", 280, 1400],
  ["Green Grocer", 450, 2600],
  ["CITY TRANSIT", 240, 720],
  ["COAST RAIL", 1400, 5800],
  ["QUAYSIDE CAFE", 320, 1500],
  ["Noodle Bar", 1100, 3400],
  ["OLD TOWN CINEMA", 900, 2400],
  ["SECOND HAND BOOKS", 300, 2200],
  ["HARDWARE STORE", 500, 7800],
];

/** Six months of made-up transactions, the same each time. */
export function statementCsv(): string {
  let seed = 7;
  const between = (low: number, high: number): number => {
    seed = (seed * 48_271) % 2_147_483_647;
    return low + (seed % (high - low));
  };
  const lines = ["reference,date,description,amount"];
  for (let day = 0; day < 183; day++) {
    const date = new Date(Date.UTC(2026, 5, 1 + day)).toISOString().slice(0, 10);
    const add = (description: string, cents: number): void =>
      void lines.push(`TX${between(100_000, 999_999)},${date},${description},${(cents / 100).toFixed(2)}`);
    if (date.endsWith("-01")) add("RENT STANDING ORDER", -95_000);
    if (date.endsWith("-02")) add("CURRENT ACCOUNT FEE", -400);
    if (date.endsWith("-12")) add("NORTH POWER", -between(4000, 6000) - day * 90);
    if (date.endsWith("-25")) add("SALARY", 310_000);
    for (let left = between(2, 7); left > 0; left--) {
      const shop = SHOPS[between(0, SHOPS.length)];
      if (shop) add(shop[0], -between(shop[1], shop[2]));
    }
  }
  return `${lines.join("\n")}\n`;
}
