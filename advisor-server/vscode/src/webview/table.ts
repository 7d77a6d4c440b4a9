// Draws, sorts and filters the tables inside the webview. It builds elements, and never turns text into markup.
import type { Location } from "../models/findings";
import type { Cell, Row, Table, TablesState } from "../models/tables";

interface Order {
  column: number;
  sign: number;
}

const editor = acquireVsCodeApi();
const collator = new Intl.Collator("en", { numeric: true });
const state: TablesState = { tables: [], summary: "", alert: "", cursorLine: 0 };
const orders = new Map<string, Order>();
const drawnRows = new Map<HTMLElement, Row>();
let chosenTable = 0;

const part = (selector: string): HTMLElement => document.querySelector(selector) as HTMLElement;
const filter = part("input") as HTMLInputElement;

function element(tag: string, className: string, ...children: (Node | string)[]): HTMLElement {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

/** `name` finds it again after the next drawing, to give it the focus back. */
function button(name: string, className: string, children: (Node | string)[], action: () => void): HTMLElement {
  const made = element("button", className, ...children);
  made.id = name;
  made.addEventListener("click", (event) => {
    event.stopPropagation();
    action();
  });
  return made;
}

function goTo(location?: Location): void {
  if (location) editor.postMessage(location);
}

function drawCell({ text, style = "", tooltip = "", location }: Cell): HTMLElement {
  const pieces = text.split("`").map((piece, index) => (index % 2 ? element("code", "", piece) : piece));
  const content = location ? [button("", "link", pieces, () => goTo(location))] : pieces;
  return Object.assign(element("td", style, ...content), { title: tooltip });
}

function drawRow(row: Row): HTMLElement {
  const drawn = element("tr", "", ...row.cells.map(drawCell));
  drawn.style.setProperty("--depth", String(row.depth));
  drawn.addEventListener("click", () => goTo(row.location));
  drawnRows.set(drawn, row);
  return drawn;
}

/** A click sorts upwards, the next downwards, and the third goes back to the source's order. */
function drawHeading(table: Table, column: number): HTMLElement {
  const order = orders.get(table.title);
  const sign = order?.column === column ? order.sign : 0;
  const sort = (): void => {
    if (sign < 0) orders.delete(table.title);
    else orders.set(table.title, { column, sign: sign ? -1 : 1 });
    draw();
  };
  const heading = element("th", "", button(`column-${column}`, "", [table.columns[column] ?? ""], sort));
  if (sign) heading.ariaSort = sign > 0 ? "ascending" : "descending";
  return heading;
}

function shownRows(table: Table): Row[] {
  const words = filter.value.toLowerCase().split(/\s+/);
  const rows = table.rows.filter(({ cells }) => {
    const text = cells.map((cell) => cell.text.toLowerCase()).join(" ");
    return words.every((word) => text.includes(word));
  });
  const order = orders.get(table.title);
  if (!order) return rows;
  const key = (row: Row): string => row.cells[order.column]?.text ?? "";
  return rows.map((row) => ({ ...row, depth: 0 })).sort((a, b) => order.sign * collator.compare(key(a), key(b)));
}

function drawTable(table: Table): HTMLElement {
  const head = element("thead", "", element("tr", "", ...table.columns.map((_, column) => drawHeading(table, column))));
  return element("table", "", head, element("tbody", "", ...shownRows(table).map(drawRow)));
}

/** Marks the innermost loop around the cursor. */
function markCursor(): HTMLElement | undefined {
  let [innermost, start]: [HTMLElement | undefined, number] = [undefined, 0];
  for (const [drawn, { lines }] of drawnRows) {
    drawn.classList.remove("current");
    if (lines && lines[0] >= start && lines[0] <= state.cursorLine && state.cursorLine <= lines[1])
      [innermost, start] = [drawn, lines[0]];
  }
  innermost?.classList.add("current");
  return innermost;
}

function draw(): void {
  const focused = document.activeElement?.id;
  if (state.tables.length && chosenTable >= state.tables.length) chosenTable = 0;
  const tabs = state.tables.map(({ title }, index) =>
    button(`tab-${index}`, index === chosenTable ? "chosen" : "", [title], () => {
      chosenTable = index;
      draw();
    }),
  );
  part("nav").replaceChildren(...tabs);
  part("#summary").textContent = state.summary;
  part("#alert").textContent = state.alert;
  drawnRows.clear();
  const table = state.tables[chosenTable];
  part("main").replaceChildren(...(table?.rows.length ? [drawTable(table)] : []));
  markCursor();
  if (focused && document.hasFocus()) document.getElementById(focused)?.focus();
}

window.addEventListener("message", ({ data }: MessageEvent<Partial<TablesState>>) => {
  Object.assign(state, data);
  if (data.tables) draw();
  markCursor()?.scrollIntoView({ block: "nearest" });
});
filter.addEventListener("input", draw);
editor.postMessage("ready");
