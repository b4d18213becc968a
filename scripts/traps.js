/** Turns a wasm module's panics into bare traps, which saves the code and the data that word their messages. */
import { readFileSync, writeFileSync } from "node:fs";

/** The functions of `core` and `alloc` that begin a panic. None returns, so every check still stops the module. */
const BEGINS_A_PANIC =
  /^(core|alloc)\[\w+\]::(panicking::|cell::panic_|(option|result)::\w+_failed|(slice|str)::.*_fail$|raw_vec::(handle_error|capacity_overflow))/;
/** Only the panic of `f32::clamp` prints a float in this way, and its address alone keeps 6 KB alive. */
const SERVES_A_PANIC = /^<f32 as core\[\w+\]::fmt::Debug>::fmt$/;
/** A `core::panic::Location` is a path's address and length, a line and a column. */
const LOCATION_BYTES = 16;

/**
 * Fills each `Location` in `data`, and its path, with zeros.
 * @param {Buffer} data
 * @param {number} address where `data` lies in the module's memory
 */
function eraseLocations(data, address) {
  const original = Buffer.from(data);
  for (let at = -address & 3; at + LOCATION_BYTES <= data.length; at += 4) {
    const [path = 0, length = 0, line = 0, column = 0] = [0, 4, 8, 12].map((field) =>
      original.readUInt32LE(at + field),
    );
    const [start, end] = [path - address, path - address + length];
    const isPath =
      start >= 0 && original[end] === 0 && /^[ -~]+\.rs$/.test(original.toString("latin1", start, end));
    if (isPath && Math.max(line, column) < address) data.fill(0, start, end).fill(0, at, at + LOCATION_BYTES);
  }
}

/** @param {string} file a module that still has its functions' names */
export async function trapOnPanic(file) {
  const { default: binaryen } = await import("binaryen");
  const module = binaryen.readBinary(readFileSync(file));
  for (let index = 0; index < module.getNumFunctions(); index++) {
    const each = module.getFunctionByIndex(index);
    const { name } = binaryen.getFunctionInfo(each);
    if (!BEGINS_A_PANIC.test(name) && !SERVES_A_PANIC.test(name)) continue;
    // @ts-expect-error The package's declarations put `Function` elsewhere.
    binaryen.Function.setBody(each, module.unreachable());
  }
  binaryen.setDebugInfo(true);
  const binary = Buffer.from(module.emitBinary());
  // @ts-expect-error The package's declarations lack this method.
  const constants = module.getDataSegmentInfo(module.getDataSegment(".rodata"));
  const start = binary.indexOf(Buffer.from(constants.data));
  eraseLocations(binary.subarray(start, start + constants.data.byteLength), constants.offset);
  writeFileSync(file, binary);
  module.dispose();
}
