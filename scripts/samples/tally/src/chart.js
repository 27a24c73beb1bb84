import { crc32, deflateSync } from "node:zlib";

const [WIDTH, HEIGHT, MARGIN] = [640, 280, 20];
const COLOURS = { Housing: "3b6fd4", Groceries: "2f9e77", Transport: "e0a030", "Eating out": "d9604c", Leisure: "8a63c9" };

/** How many pixels one cent is worth. */
export function scaleFor(months) {
  return (HEIGHT - 2 * MARGIN) / months[0].total;
}

/** A PNG with one stacked bar for each month. */
export function drawChart(months) {
  const stride = 1 + WIDTH * 3;
  const pixels = Buffer.alloc(stride * HEIGHT, 250);
  const slot = Math.floor((WIDTH - 2 * MARGIN) / months.length);
  months.forEach(({ categories }, index) => {
    const left = 1 + (MARGIN + index * slot + 12) * 3;
    let y = HEIGHT - MARGIN;
    for (const { name, cents } of categories) {
      const top = Math.max(0, y - Math.round(cents * scaleFor(months)));
      for (; y > top; y--) pixels.fill(COLOURS[name] ?? "9aa0a8", y * stride + left, y * stride + left + (slot - 24) * 3, "hex");
    }
  });
  // Each row starts with its filter type; 0 is none.
  for (let y = 0; y < HEIGHT; y++) pixels[y * stride] = 0;

  const header = Buffer.concat([uint32(WIDTH), uint32(HEIGHT), Buffer.from([8, 2, 0, 0, 0])]);
  const chunks = [chunk("IHDR", header), chunk("IDAT", deflateSync(pixels)), chunk("IEND", Buffer.alloc(0))];
  return Buffer.concat([Buffer.from("89504e470d0a1a0a", "hex"), ...chunks]);
}

function chunk(type, data) {
  const body = Buffer.concat([Buffer.from(type), data]);
  return Buffer.concat([uint32(data.length), body, uint32(crc32(body))]);
}

function uint32(value) {
  const bytes = Buffer.alloc(4);
  bytes.writeUInt32BE(value);
  return bytes;
}
