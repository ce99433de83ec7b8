// Calls a solution COUNT times on a file's square boards of one size, and prints the sum of the answers.
"use strict";

const [path, count] = process.argv.slice(2);
const solution = require(`${process.cwd()}/right.js`);
const texts = require("node:fs").readFileSync(path, "latin1").split(/^\d.*\n/m).slice(1);
const boards = texts.map((text) => text.trim().split("\n"));
const side = boards[0].length;
let sum = 0;
for (let index = 0; index < Number(count); index++) {
  sum += solution(side, side, boards[index % boards.length]);
}
console.log(String(sum));
