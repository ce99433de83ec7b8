// Calls a JavaScript solution for `bitfall stress`. session.rs describes the protocol.
"use strict";

const { readFileSync, readSync, writeSync } = require("node:fs");
const { inspect } = require("node:util");
const { compileFunction } = require("node:vm");

const [REQUESTS, REPLIES, BELL] = [3, 4, 5];
/** @type {Record<number, string | undefined>} */
const PUZZLES = { 1: "blocks", 3: "friends" };
const [path, wanted] = process.argv.splice(2);
const { exit } = process;

/** @typedef {(...parts: unknown[]) => unknown} Call */

/** @param {string} line */
const reply = (line) => writeSync(REPLIES, `${line}\n`);
const ring = () => writeSync(BELL, "0\n");
/** @param {string} text */
const oneLine = (text) => text.slice(0, 200).replace(/\n/g, " ");

/**
 * Prints an error without the driver's frames, and sums it up.
 * @param {unknown} error
 */
function show(error) {
  const lines = String(error instanceof Error ? error.stack : inspect(error)).split("\n");
  writeSync(2, `${lines.filter((line) => !/^ +at /.test(line) || line.includes(path)).join("\n")}\n`);
  return oneLine(error instanceof Error ? String(error) : inspect(error));
}

/**
 * The source as a function, each call of which makes the top-level variables anew. Lines keep their numbers.
 * @param {string} source
 */
function compile(source) {
  const script = source
    .replace(/^#!.*/, "")
    .replace(/^export\s+default\s+(?!(function|class)\s+\w)/m, "module.exports = ")
    .replace(/^export\s+(default\s+)?/gm, "")
    .replace(/^import\s+(?:\*\s+as\s+)?(.+?)\s+from\s+(['"].+?['"])/gm, "const $1 = require($2)");
  const strict = /^(\s|\/\/.*\n|\/\*(?:[^*]|\*(?!\/))*\*\/)*['"]use strict['"]/.test(script) ? '"use strict";' : "";
  // It comes first, so that the function is found even if the code after it fails.
  const expose = 'module.declared = () => typeof solution === "undefined" ? undefined : solution;';
  const parameters = ["require", "module", "exports"];
  // Errors quote their line, and so must not come from the changed one.
  compileFunction(script, parameters, { filename: path });
  return compileFunction(`${strict}${expose}\n${script}`, parameters, { filename: path, lineOffset: -1 });
}

/**
 * Runs the top-level code in fresh state, and finds the solution.
 * @param {Function} program
 * @param {string} source
 * @param {Set<string>} builtIn
 * @returns {Call | undefined}
 */
function load(program, source, builtIn) {
  for (const name of Object.keys(globalThis)) {
    if (!builtIn.has(name)) Reflect.deleteProperty(globalThis, name);
  }
  const loaded = { exports: {}, declared: () => undefined };
  try {
    program(require, loaded, loaded.exports);
  } catch (error) {
    // Code that needs its author's input or test runner has no bearing on the function.
    if (!/stdin|readFileSync|readline|argv|^\s*(describe|test|it)\(/m.test(source)) throw error;
  }
  const found = [loaded.declared(), Reflect.get(Object(loaded.exports), "solution"), loaded.exports];
  return found.find((candidate) => typeof candidate === "function");
}

/** @param {number} length */
function receive(length) {
  const bytes = Buffer.allocUnsafe(length);
  for (let filled = 0, count; filled < length; filled += count) {
    count = readSync(REQUESTS, bytes, filled, length - filled, null);
    if (count === 0) exit(0);
  }
  return bytes;
}

/**
 * Calls the solution on the board at `start`.
 * @param {Call} solution
 * @param {string} puzzle
 * @param {Buffer} payload
 * @param {number} start
 */
function call(solution, puzzle, payload, start) {
  const [rows, cols, board] = [payload[start], payload[start + 1], /** @type {unknown[]} */ ([])];
  for (let at = start + 2; board.length < rows; at += cols) {
    if (puzzle === "friends") {
      board.push(payload.toString("latin1", at, at + cols));
    } else {
      const row = [];
      for (let col = 0; col < cols; col++) row.push(payload[at + col]);
      board.push(row);
    }
  }
  const value = puzzle === "friends" ? solution(rows, cols, board) : solution(board);
  return Number.isInteger(value) || typeof value === "bigint" ? String(value) : `?${oneLine(inspect(value))}`;
}

/**
 * @param {Call} first
 * @param {() => Call} reload
 * @param {string} puzzle
 */
function serve(first, reload, puzzle) {
  for (let solution = first, isUsed = false; ; ring()) {
    const header = receive(8);
    const [payload, stride] = [receive(header.readUInt32LE(0)), header.readUInt32LE(4)];
    try {
      for (let start = 0, index = 0; start < payload.length; index++) {
        if (isUsed && index % stride === 0) solution = reload();
        isUsed = true;
        reply(call(solution, puzzle, payload, start));
        start += 2 + payload[start] * payload[start + 1];
      }
    } catch (error) {
      reply(`!${show(error)}`);
    }
  }
}

function main() {
  const [source, builtIn] = [readFileSync(path, "utf8"), new Set(Object.keys(globalThis))];
  /** @type {Function} */
  let program;
  try {
    program = compile(source);
  } catch (error) {
    show(error);
    return reply("refused");
  }
  const reload = () => /** @type {Call} */ (load(program, source, builtIn));
  const solution = reload();
  // A function of `...args` has length 0, and fits either puzzle.
  const puzzle = solution && (solution.length === 0 && wanted !== "any" ? wanted : PUZZLES[Math.min(solution.length, 3)]);
  if (!puzzle || ![puzzle, "any"].includes(wanted)) return reply("missing");
  reply(puzzle);
  ring();
  return serve(solution, reload, puzzle);
}

// Node would otherwise queue in memory whatever a full pipe does not take.
for (const stream of [process.stdout, process.stderr]) {
  Reflect.get(stream, "_handle")?.setBlocking?.(true);
}
try {
  main();
} catch (error) {
  reply(`!${show(error)}`);
}
exit(0);
