// Calls a JavaScript solution for `bitfall stress`. session.rs describes the protocol.
"use strict";

const { readFileSync, readSync, writeSync } = require("node:fs");
const { inspect } = require("node:util");
const { compileFunction } = require("node:vm");

const [REQUESTS, REPLIES, BELL] = [3, 4, 5];
/** @type {Record<number, string | undefined>} */
const PUZZLES = { 1: "blocks", 3: "friends" };
/** The blanks and comments that start some code. */
const COMMENTS = /^(\s|\/\/.*|\/\*[^]*?\*\/)*/;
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
 * The source with CommonJS in place of `import` and `export`. Lines keep their numbers.
 * @param {string} source
 */
function asScript(source) {
  return source
    .replace(/^#!.*/, "")
    .replace(/^export\s+default\s+(?!(function|class)\s+\w)/m, "module.exports = ")
    .replace(/^export *(\{[^}]*\})/gm, (_, names) => {
      return `Object.assign(module.exports, ${names.replace(/([^\s{,]+) +as +([^\s,}]+)/g, "$2: $1")})`;
    })
    .replace(/^export\s+(default\s+)?/gm, "")
    .replace(/^import *(['"].+?['"])/gm, "require($1)")
    .replace(/^import(?=[\s{*])([^'"]+?)\bfrom *(['"].+?['"])/gm, (_, names, from) => {
      const value = `= require(${from})`;
      const pattern = names.replace(/\* *as /, "").replace(/ as /g, ": ");
      return `const ${pattern.replace(/^([^{,]+),/, `$1 ${value},`)} ${value}`;
    });
}

/** @param {string} code */
function compiles(code) {
  try {
    return Boolean(compileFunction(code));
  } catch {
    return false;
  }
}

/**
 * A script that goes on past each top-level statement that fails. Lines keep their numbers.
 * @param {string} script
 */
function goingOn(script) {
  let [result, statement, rest] = ["", "", `${script}\n`];
  for (const piece of rest.split(/(?<=[;\n])/)) {
    [statement, rest] = [statement + piece, rest.slice(piece.length)];
    const next = rest.replace(COMMENTS, "");
    const goesOn = /^(else|catch|finally)\b/.test(next) || (!piece.endsWith(";") && /^[-+*/%.,?:&|^=<>([`]/.test(next));
    // Only in a comment can `@` follow, and a semicolon there ends nothing.
    if (goesOn || !compiles(statement) || compiles(`${statement}@`)) continue;
    const code = statement.replace(COMMENTS, "");
    const comments = statement.slice(0, statement.length - code.length);
    // Unlike `const` and `let`, a `var` is seen outside the block.
    const guarded = `${comments}try { ${code.replace(/^(const|let)\b/, "var")} } catch {} `;
    result += /^(async\s+)?(function|class)\b/.test(code) ? statement : guarded;
    statement = "";
  }
  return result + statement;
}

/**
 * A script as a function, each call of which makes the top-level variables anew.
 * @param {string} script
 * @param {(script: string) => string} adapt
 */
function compile(script, adapt = String) {
  const strict = /^['"]use strict['"]/.test(script.replace(COMMENTS, "")) ? '"use strict";' : "";
  // It comes first, so that the function is found even if the code after it fails.
  const expose = "module.declared = () => { try { return solution; } catch {} };";
  const parameters = ["require", "module", "exports"];
  // Errors quote their line, and so must not come from the changed one.
  compileFunction(script, parameters, { filename: path });
  return compileFunction(`${strict}${expose}\n${adapt(script)}`, parameters, { filename: path, lineOffset: -1 });
}

/**
 * Runs the top-level code in fresh state, and finds the solution.
 * @param {Function} program
 * @param {string} source
 * @param {Set<string>} builtIn
 * @returns {{ solution: Call | undefined, isCutShort: boolean }}
 */
function load(program, source, builtIn) {
  for (const name of Object.keys(globalThis)) {
    if (!builtIn.has(name)) Reflect.deleteProperty(globalThis, name);
  }
  const loaded = { exports: {}, declared: () => undefined };
  let isCutShort = false;
  process.exit = (status) => {
    throw new Error(`process.exit(${status ?? ""}) was called while loading`);
  };
  try {
    program(require, loaded, loaded.exports);
  } catch (error) {
    // Code that needs its author's input or test runner has no bearing on the function.
    if (!/stdin|readFileSync|readline|argv|^\s*(describe|test|it)\(/m.test(source)) throw error;
    isCutShort = true;
  }
  process.exit = exit;
  const exported = Object(loaded.exports);
  const found = [loaded.declared(), exported.solution, exported.default, exported];
  return { solution: found.find((candidate) => typeof candidate === "function"), isCutShort };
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
    program = compile(asScript(source));
  } catch (error) {
    show(error);
    return reply("refused");
  }
  const reload = () => /** @type {Call} */ (load(program, source, builtIn).solution);
  const first = load(program, source, builtIn);
  // The function may need what is declared below the failure.
  if (first.isCutShort) program = compile(asScript(source), goingOn);
  const solution = first.isCutShort ? reload() : first.solution;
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
