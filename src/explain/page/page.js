// Steps through a game. It knows no rules: every mark and note comes with the data.

/**
 * @typedef {object} Round
 * @property {string} heading
 * @property {string[]} notes In Block Game, each names a piece and then those that block it.
 * @property {number[]} changes Pairs: the cells to pass over, and the next cell as `value * 8 + mark`.
 * @property {number[]} filled The pieces whose boxes are filled.
 */

/**
 * @typedef {object} Game
 * @property {number} rows
 * @property {number} cols
 * @property {[pale: string, deep: string][]} hues
 * @property {number[]} hueOf The place in `hues` of each letter or id.
 * @property {[id: number, top: number, left: number, bottom: number, right: number][]} boxes
 * @property {Round[]} rounds The last is the end of the game.
 */

/** The marks of `frame.rs`, in its order. Those without a sign show their letter or id. */
const MARKS = [
  { name: "empty", sign: "", spoken: "" },
  { name: "stays", spoken: "" },
  { name: "goes", spoken: "goes" },
  { name: "falls", spoken: "falls" },
  { name: "black", sign: "", spoken: "black cell" },
  { name: "open", sign: "○", spoken: "open hole" },
  { name: "covered", sign: "×", spoken: "covered hole" },
];

/** @param {string} id */
const element = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @type {Game} */
const game = JSON.parse(element("game").textContent ?? "");
const isBlocks = document.body.classList.contains("blocks");
const slider = /** @type {HTMLInputElement} */ (element("slider"));
const last = game.rounds.length - 1;
const boards = applyChanges();
const cells = buildTable();
let current = 0;

/** The cells of every round, in reading order. */
function applyChanges() {
  const board = new Uint16Array(game.rows * game.cols);
  return game.rounds.map(({ changes }) => {
    for (let pair = 0, place = 0; pair < changes.length; pair += 2) {
      place += changes[pair];
      board[place++] = changes[pair + 1];
    }
    return board.slice();
  });
}

function buildTable() {
  const table = /** @type {HTMLTableElement} */ (element("cells"));
  element("board").style.cssText = `--rows: ${game.rows}; --cols: ${game.cols}`;
  return Array.from({ length: game.rows }, () => table.insertRow()).flatMap((row) =>
    Array.from({ length: game.cols }, () => row.insertCell()),
  );
}

/**
 * @param {Uint16Array} board
 * @param {number} place
 */
function drawCell(board, place) {
  const [cell, value, mark] = [cells[place], board[place] >> 3, MARKS[board[place] & 7]];
  const [pale, deep] = game.hues[game.hueOf[value]];
  const label = isBlocks ? String(value) : String.fromCharCode(value);
  cell.textContent = mark.sign ?? label;
  cell.ariaLabel = mark.spoken ? (mark.sign === undefined ? `${label} ${mark.spoken}` : mark.spoken) : null;
  cell.className = mark.name;
  cell.style.cssText = `--pale: ${pale}; --deep: ${deep}`;
  cell.dataset.piece = String(value);
  if (mark.name === "goes" || (isBlocks && mark.name === "stays")) {
    const col = place % game.cols;
    cell.classList.toggle("joins-up", board[place - game.cols] === board[place]);
    cell.classList.toggle("joins-down", board[place + game.cols] === board[place]);
    cell.classList.toggle("joins-left", col > 0 && board[place - 1] === board[place]);
    cell.classList.toggle("joins-right", col + 1 < game.cols && board[place + 1] === board[place]);
  }
}

/** @param {Game["boxes"][number]} box */
function newBox([id, top, left, bottom, right]) {
  const box = document.createElement("div");
  const sides = [top, game.cols - 1 - right, game.rows - 1 - bottom, left];
  box.style.inset = sides.map((count) => `calc(${count} * var(--cell))`).join(" ");
  box.classList.toggle("filled", game.rounds[current].filled.includes(id));
  box.dataset.piece = String(id);
  return box;
}

/** @param {string} text */
function newNote(text) {
  const note = document.createElement("li");
  note.textContent = text;
  note.dataset.piece = text.split(" ")[0];
  return note;
}

/** @param {number} round */
function show(round) {
  current = round;
  const [{ heading, notes }, board] = [game.rounds[current], boards[current]];
  const standing = new Set(board.map((cell) => cell >> 3));
  cells.forEach((_, place) => drawCell(board, place));
  element("boxes").replaceChildren(...game.boxes.filter(([id]) => standing.has(id)).map(newBox));
  element("notes").replaceChildren(...notes.map(newNote));
  element("heading").textContent = slider.ariaValueText = heading;
  element("board").classList.remove("has-focus");
  slider.valueAsNumber = current;
  for (const { button, target } of MOVES) {
    // A button that is truly disabled would drop the keyboard's focus.
    element(button).ariaDisabled = String(target() === current);
  }
}

/**
 * Dims everything but a piece and those that block it.
 * @param {string | undefined} piece
 */
function focusOn(piece) {
  const note = game.rounds[current].notes.find((text) => text.startsWith(`${piece} `));
  /** @type {string[]} */
  const named = note?.match(/\d+/g) ?? [];
  element("board").classList.toggle("has-focus", named.length > 0);
  for (const part of document.querySelectorAll("[data-piece]")) {
    const id = part.getAttribute("data-piece") ?? "";
    const isPartOfPiece = part.matches(".stays, .goes");
    part.classList.toggle("in-focus", named.includes(id) && (id === piece || isPartOfPiece));
  }
}

const MOVES = [
  { button: "first", key: "Home", target: () => 0 },
  { button: "previous", key: "ArrowLeft", target: () => Math.max(0, current - 1) },
  { button: "next", key: "ArrowRight", target: () => Math.min(last, current + 1) },
  { button: "last", key: "End", target: () => last },
];

for (const { button, target } of MOVES) {
  element(button).addEventListener("click", () => show(target()));
}
slider.max = String(last);
slider.addEventListener("input", () => show(slider.valueAsNumber));
document.addEventListener("keydown", (event) => {
  const move = MOVES.find(({ key }) => key === event.key);
  const scroller = element("scroller");
  const isScrolling = event.target === scroller && scroller.scrollWidth > scroller.clientWidth;
  if (move && !isScrolling && !event.altKey && !event.ctrlKey && !event.metaKey) {
    event.preventDefault();
    show(move.target());
  }
});
if (isBlocks) {
  document.addEventListener("pointerover", ({ target }) => {
    focusOn(target instanceof HTMLElement ? target.dataset.piece : undefined);
  });
}
show(0);
