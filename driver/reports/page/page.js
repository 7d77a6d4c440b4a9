// Shows the view, file and loop that the address names, draws the arrows, and sorts and filters the tables.
// It only moves and marks elements that the page already has, and never turns text into markup.

/** @type {(selector: string, within?: ParentNode) => HTMLElement[]} */
const all = (selector, within = document) => /** @type {HTMLElement[]} */ ([...within.querySelectorAll(selector)]);

/** @type {(id: string | undefined) => HTMLElement | null} */
const byId = (id) => (id ? document.getElementById(id) : null);

/**
 * The line of an anchor `fFILE-LINE-COLUMN`.
 * @type {(anchor: string | undefined) => HTMLElement | null}
 */
const lineAt = (anchor) => byId(anchor?.split("-", 2).join("-"));

/** @type {(line: HTMLElement | null) => number} */
const numberOf = (line) => Number(line?.dataset.n);

/** @type {(name: string, elements: Iterable<Element>) => void} */
function markOnly(name, elements) {
  for (const element of all(`.${name}`)) element.classList.remove(name);
  for (const element of elements) element.classList.add(name);
}

/** @type {(tag: string, attributes: Record<string, string>) => SVGElement} */
function shape(tag, attributes) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return element;
}

// Arrows

/** @typedef {{x: number, y: number}} Point */

/**
 * The corners of a way between two tokens. It runs in the gap between two lines, so that it strikes out no text.
 * On one line it passes over the text, or with `isLow` under it.
 * @type {(from: DOMRect, to: DOMRect, isLow: boolean) => Point[]}
 */
function wayBetween(from, to, isLow) {
  // An arrow leaves right of the middle and arrives left of it, so that two at one token stay apart.
  const [start, end] = [from.left + from.width / 2 + 4, to.left + to.width / 2 - 4];
  const isLevel = Math.abs(to.top - from.top) < 2;
  const leavesDown = isLevel ? isLow : to.top > from.top;
  const leave = leavesDown ? from.bottom : from.top;
  const arrive = isLevel ? leave : leavesDown ? to.top + 2 : to.bottom - 2;
  const gap = leave + (leavesDown ? 1 : -1) * (isLevel ? 8 : 3);
  return [
    { x: start, y: leave },
    { x: start, y: gap },
    { x: end, y: gap },
    { x: end, y: arrive },
  ];
}

/** @type {(from: HTMLElement, to: HTMLElement, kind: string, origin: DOMRect) => SVGElement} */
function arrowBetween(from, to, kind, origin) {
  const points = wayBetween(from.getBoundingClientRect(), to.getBoundingClientRect(), kind.startsWith("anti"));
  const corners = points.map(({ x, y }) => `${x - origin.left} ${y - origin.top}`);
  const heading = points[3].y > points[2].y ? 90 : -90;
  const arrow = shape("g", { class: `arrow ${kind}` });
  arrow.append(
    shape("path", { d: `M ${corners.join(" L ")}` }),
    shape("circle", { r: "2", transform: `translate(${corners[0]})` }),
    shape("polygon", { points: "1,0 -5,-3.5 -5,3.5", transform: `translate(${corners[3]}) rotate(${heading})` }),
  );
  return arrow;
}

/** @type {(anchor: string | undefined) => HTMLElement | null} */
const tokenAt = (anchor) => byId(anchor) ?? lineAt(anchor)?.querySelector("code") ?? null;

/**
 * Draws the dependences and blockers that `rows` of cards stand for, as far as they are in the file that is shown.
 * @type {(rows: HTMLElement[]) => void}
 */
function drawArrows(rows) {
  all(".arrows").forEach((drawing) => drawing.remove());
  const listing = document.querySelector(".file.shown .listing");
  if (!listing) return;
  const origin = listing.getBoundingClientRect();
  const drawing = shape("svg", { class: "arrows", "aria-hidden": "true" });
  const drawn = new Set();
  const ends = [];
  // A blocker often repeats a dependence, which also knows its kind.
  for (const { dataset } of [...rows].sort((a, b) => Number(!a.dataset.kind) - Number(!b.dataset.kind))) {
    const tokens = [tokenAt(dataset.from), tokenAt(dataset.to)];
    const [from, to] = tokens.map((token) => (listing.contains(token) ? token : null));
    ends.push(...(from ? [from] : []), ...(to ? [to] : []));
    if (!from || !to || drawn.has(`${dataset.from} ${dataset.to}`)) continue;
    drawn.add(`${dataset.from} ${dataset.to}`);
    drawing.append(arrowBetween(from, to, dataset.kind ?? "blocker", origin));
  }
  markOnly("end", ends);
  listing.append(drawing);
}

/**
 * The rows of the chosen loop; with none chosen, those of each loop that stay within its own lines.
 * @type {() => HTMLElement[]}
 */
function currentRows() {
  if (!byId("overview")?.classList.contains("chosen")) return all(".card.chosen [data-to]");
  return all(".card[data-at]").flatMap((card) => {
    const head = lineAt(card.dataset.at);
    /** @type {(line: HTMLElement | null) => boolean} */
    const isInside = (line) =>
      line?.parentNode === head?.parentNode &&
      numberOf(line) >= numberOf(head) &&
      numberOf(line) <= Number(card.dataset.end);
    return all("[data-kind]", card).filter(({ dataset }) => [dataset.from, dataset.to].map(lineAt).every(isInside));
  });
}

// What is shown

/** @type {(card: HTMLElement) => void} */
function chooseCard(card) {
  markOnly("chosen", [card, ...all(`.bar[href="#${card.id}"]`)]);
  card.parentElement?.scrollTo(0, 0);
  const head = lineAt(card.dataset.at);
  const lines = head ? [head] : [];
  while (head && numberOf(head) + lines.length <= Number(card.dataset.end)) {
    const next = lines[lines.length - 1].nextElementSibling;
    if (!(next instanceof HTMLDivElement)) break;
    lines.push(next);
  }
  markOnly("inside", lines);
}

/** @type {(place: HTMLElement) => void} */
function showPlace(place) {
  const file = place.closest(".file");
  const pane = file?.parentElement;
  if (!file || !pane) return;
  const tabs = all(`.files a[href="#${file.id}"]`);
  markOnly("shown", [file, ...tabs]);
  tabs[0]?.scrollIntoView({ block: "nearest", inline: "nearest" });
  const top = place.getBoundingClientRect().top - pane.getBoundingClientRect().top;
  if (place === file) pane.scrollTo(0, 0);
  else if (top < 20 || top > pane.clientHeight * 0.7) pane.scrollBy(0, top - pane.clientHeight / 4);
}

function followAddress() {
  const target = byId(location.hash.slice(1)) ?? byId("source");
  const view = target?.closest(".view");
  if (!target || !view) return;
  markOnly("open", [view, ...all(`header a[href="#${view.id}"]`)]);
  markOnly("pointed", target.matches(".line") ? [target] : []);
  if (target.matches(".card")) chooseCard(target);
  const place = target.matches(".card") ? lineAt(target.dataset.at) : target;
  if (place) showPlace(place);
  if (view.id === "source") drawArrows(currentRows());
}

/**
 * Follows a link without the browser's own jump, which would put a loop at the very top of its pane.
 * @type {(hash: string) => void}
 */
function go(hash) {
  if (hash !== location.hash) history.pushState(null, "", hash);
  followAddress();
}

/** @type {(event: MouseEvent) => void} */
function handleClick(event) {
  if (!(event.target instanceof Element) || event.ctrlKey || event.metaKey || event.shiftKey) return;
  const link = event.target.closest("a") ?? event.target.closest("#overview .item")?.querySelector("a");
  const hash = link?.getAttribute("href") ?? link?.getAttribute("xlink:href");
  if (!hash) return;
  event.preventDefault();
  go(hash);
}

/** @type {(event: KeyboardEvent) => void} */
function handleKey(event) {
  if (event.target instanceof HTMLInputElement || event.ctrlKey || event.metaKey || event.altKey) return;
  const cards = all(".card");
  const index = cards.findIndex((card) => card.classList.contains("chosen"));
  const card = { j: cards[index + 1], k: cards[index - 1], Escape: cards[0] }[event.key];
  if (card) go(`#${card.id}`);
}

// Tables

const collator = new Intl.Collator("en", { numeric: true });

/** @type {(table: HTMLTableElement, heading: HTMLTableCellElement) => void} */
function sortBy(table, heading) {
  const sign = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  for (const other of all("th", table)) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
  /** @type {(row: HTMLTableRowElement) => string} */
  const key = (row) => row.cells[heading.cellIndex].textContent ?? "";
  const body = table.tBodies[0];
  for (const row of [...body.rows].sort((a, b) => sign * collator.compare(key(a), key(b)))) body.append(row);
}

/** @type {(table: HTMLTableElement, words: string[]) => void} */
function filterBy(table, words) {
  for (const row of table.tBodies[0].rows) {
    const text = [...row.cells].map((cell) => cell.textContent).join(" ");
    row.hidden = !words.every((word) => text.toLowerCase().includes(word));
  }
}

/** @type {(table: HTMLTableElement) => void} */
function equip(table) {
  for (const heading of table.querySelectorAll("th")) {
    const button = document.createElement("button");
    button.append(...heading.childNodes);
    button.addEventListener("click", () => sortBy(table, heading));
    heading.append(button);
  }
  const filter = Object.assign(document.createElement("input"), { type: "search", placeholder: "Filter" });
  filter.setAttribute("aria-label", "Filter the rows");
  filter.addEventListener("input", () => filterBy(table, filter.value.toLowerCase().split(/\s+/)));
  table.before(filter);
}

for (const table of all(".table table")) if (table instanceof HTMLTableElement) equip(table);
for (const row of all("[data-to]")) {
  row.addEventListener("mouseenter", () => drawArrows([row]));
  row.addEventListener("mouseleave", () => drawArrows(currentRows()));
}
document.addEventListener("click", handleClick);
document.addEventListener("keydown", handleKey);
window.addEventListener("popstate", followAddress);
window.addEventListener("resize", () => drawArrows(currentRows()));
markOnly("chosen", all("#overview"));
markOnly("open", all("#source"));
// The source opens at the first loop that stays sequential, or else at the first of all.
const firstLoop = document.querySelector("#overview .item a")?.getAttribute("href") ?? "#loop-0";
const firstPlace = lineAt(byId(firstLoop.slice(1))?.dataset.at) ?? byId("f0");
if (firstPlace) showPlace(firstPlace);
followAddress();
