// Writes a builder's files.

import { readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { crc32, deflateSync } from "node:zlib";

export function save(dir, files) {
  for (const [name, data] of Object.entries(files)) {
    writeFileSync(join(dir, `.${name}`), data);
    renameSync(join(dir, `.${name}`), join(dir, name));
  }
}

/** A PNG of plain tiles 16 pixels wide, given as rows of [red, green, blue]. */
export function sheet(...rows) {
  const chunk = (type, data) => {
    const out = Buffer.concat([Buffer.alloc(4), Buffer.from(type), data, Buffer.alloc(4)]);
    out.writeUInt32BE(data.length);
    out.writeUInt32BE(crc32(out.subarray(4, -4)), out.length - 4);
    return out;
  };
  const header = Buffer.from([0, 0, 0, rows[0].length * 16, 0, 0, 0, rows.length * 16, 8, 2, 0, 0, 0]);
  const sixteen = (bytes) => Array(16).fill(bytes).flat();
  const pixels = Buffer.from(rows.flatMap((row) => sixteen([0, ...row.flatMap(sixteen)])));
  const chunks = [chunk("IHDR", header), chunk("IDAT", deflateSync(pixels)), chunk("IEND", Buffer.alloc(0))];
  return Buffer.concat([Buffer.from("\x89PNG\r\n\x1a\n", "latin1"), ...chunks]);
}

/** The block of docs/look.md that starts with a file's name. */
export function example(name) {
  const blocks = readFileSync(new URL("../../../../docs/look.md", import.meta.url), "utf8").split(/```\w*\n/);
  return blocks.find((block) => block.startsWith(`// ${name}\n`));
}

export const FIELD = `legend: {".": "#000000"}\nrows: |\n${"  ............\n".repeat(10)}`;
