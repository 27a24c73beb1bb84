// The first rule that matches wins.
const RULES = [
  ["Housing", ["RENT", "WATER BOARD", "POWER"]],
  ["Groceries", ["MARKET", "BAKERY", "GROCER"]],
  ["Transport", ["TRANSIT", "FUEL", "RAIL"]],
  ["Eating out", ["CAFE", "NOODLE", "PIZZA"]],
  ["Leisure", ["CINEMA", "BOOKS", "CLIMBING"]],
  ["Income", ["SALARY"]],
];

export function categorise(description) {
  const text = description;
  const matches = (word) => text.includes(word);
  const rule = RULES.find(([, words]) => words.some(matches));
  return rule ? rule[0] : "Other";
}
