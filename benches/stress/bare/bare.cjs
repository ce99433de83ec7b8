// Calls a solution COUNT times on the 30x30 boards of a file, and prints the sum of the answers.
"use strict";

const [path, count] = process.argv.slice(2);
const solution = require(`${process.cwd()}/right.js`);
const texts = require("node:fs").readFileSync(path, "latin1").split("30 30\n").slice(1);
const boards = texts.map((text) => text.trim().split("\n"));
let sum = 0;
for (let index = 0; index < Number(count); index++) sum += solution(30, 30, boards[index % boards.length]);
console.log(String(sum));
