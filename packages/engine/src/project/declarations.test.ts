import { join } from "node:path";
import { expect, test } from "vitest";
import { DeclarationParser } from "./declarations.ts";

const parser = new DeclarationParser(
  join(import.meta.dirname, "../../../../node_modules/@vscode/tree-sitter-wasm/wasm"),
);

const SOURCES = {
  "a.ts": [
    `import { x } from "x"; // why
/** 总计 😀 */
export function total(a: number) {
  const inner = 1;
}
export const RATE = 2, other = () => 1;
export abstract class Cart<T> {
  size = 0;
  onAdd = () => 1;
  @logged
  #add() {}
}
interface Line {}
namespace Tax { export type Band = 1; }
const { left } = x;`,
    "total 2-5, RATE 6-6, other 6-6, Cart 7-12, Cart.onAdd 9-9, Cart.add 10-11, Line 13-13, Tax.Band 14-14",
  ],
  "a.jsx": [
    `const fs = require("fs");
export default function App() {
  return <p>it's</p>;
}
exports.makeCart = function () {};
exports.size = 3;`,
    "App 2-4, makeCart 5-5",
  ],
  "a.py": [
    `MAX_SIZE = 3

# A cart.
@dataclass
class Cart:
    def total(self):
        inner = 1

    @property
    async def size(self): ...
`,
    "MAX_SIZE 1-1, Cart 3-10, Cart.total 6-7, Cart.size 9-10",
  ],
  "a.go": [
    `package shop
// Cart holds lines.
type Cart struct {
}
func (c *Cart) Total() int { return 0 }
const (
  MaxSize = 1
  MinSize = 0
)
func NewCart() {}`,
    "Cart 2-4, Cart.Total 5-5, MaxSize 6-7, MinSize 8-8, NewCart 10-10",
  ],
  "a.rs": [
    `/// A cart.
#[derive(Debug)]
pub struct Cart<T> { t: T }
impl<T> Priced for Cart<T> {
    fn total(&self) {}
}
mod tax { pub const RATE: u8 = 1; }`,
    "Cart 1-3, Cart.total 5-5, tax.RATE 7-7",
  ],
  "A.java": [
    `package shop;
public class Cart {
  static final int MAX_SIZE = 1;
  /** Adds up. */
  @Override
  public int total() { return 0; }
  enum Kind { A; void label() {} }
}`,
    "Cart 2-8, Cart.MAX_SIZE 3-3, Cart.total 4-6, Cart.Kind 7-7, Kind.label 7-7",
  ],
  "a.c": [
    `#ifndef A
#define MAX_SIZE 3
struct cart;
typedef struct { int n; } cart_t;
static char **
cart_name(cart_t *cart) {
}
#endif`,
    "MAX_SIZE 2-2, cart_t 4-4, cart_name 5-7",
  ],
  "a.cpp": [
    `namespace shop {
template <class T>
class Cart {
  int size() { return 0; }
};
const int &Cart<int>::total() const {}
}`,
    "shop.Cart 2-5, Cart.size 4-4, Cart.total 6-6",
  ],
  "broken.ts": ["export function fine() {}\nconst = = {", "fine 1-1"],
  "notes.md": ["function no() {}", ""],
};

test.each(Object.entries(SOURCES))("%s is split at its declarations", async (path, [source = "", expected]) => {
  const found = await parser.parse(path, source.split("\n"));
  const listed = found.map(({ owner, name, start, end }) => `${owner && `${owner}.`}${name} ${start}-${end}`);
  expect(listed.join(", ")).toBe(expected);
});
