// The findings of a file as the tables of loops and of functions.
import type { Findings, FunctionEntry, Location, Loop, Place } from "./findings";
import { counted, inSourceOrder, placeText } from "./presenting";

export interface Cell {
  /** What stands between backquotes is code. */
  text: string;
  /** Classes of the style sheet. */
  style?: string;
  tooltip?: string;
  location?: Location;
}

export interface Row {
  cells: Cell[];
  location?: Location;
  depth: number;
  /** The first and last line, if they are in the file that is shown. */
  lines?: [number, number];
}

export interface Table {
  title: string;
  columns: string[];
  rows: Row[];
}

/** What the extension tells the webview, which answers with the location to go to. */
export interface TablesState {
  tables: Table[];
  summary: string;
  alert: string;
  cursorLine: number;
}

interface NestedLoop {
  loop: Loop;
  depth: number;
  /** Where it is launched. */
  runsOn?: string;
  /** It, or a loop around it, is launched. */
  isCovered: boolean;
}

function nest(loops: Loop[]): NestedLoop[] {
  const byId = new Map<string | null, NestedLoop>();
  return loops.map((loop) => {
    const parent = byId.get(loop.parent);
    const runsOn = loop.decisions.find((decision) => decision.runs_on !== "sequential")?.runs_on;
    const nested = { loop, runsOn, depth: parent ? parent.depth + 1 : 0, isCovered: !!runsOn || !!parent?.isCovered };
    byId.set(loop.id, nested);
    return nested;
  });
}

/** How many loops are launched, or within one that is. */
export function countCovered(loops: Loop[]): number {
  return nest(loops).filter(({ isCovered }) => isCovered).length;
}

export function coverageText(loops: Loop[]): string {
  if (!loops.length) return "no loops";
  return `${countCovered(loops)} of ${counted(loops.length, "loop")} in parallel nests`;
}

const flag = (isSet: boolean): Cell => ({ text: isSet ? "yes" : "" });
const number = (count = 0): Cell => ({ text: String(count) });

function lineCell(place: Place, uri: string): Cell {
  return { text: place.location?.uri === uri ? String(place.line) : placeText(place), location: place.location };
}

function traitsText(loop: Loop): string {
  const { firstprivate, lastprivate, induction } = loop;
  const reduction = loop.reduction.map(({ op, name }) => `${op}:${name}`);
  return Object.entries({ reduction, private: loop.private, firstprivate, lastprivate, induction })
    .filter(([, names]) => names.length)
    .map(([trait, names]) => `\`${trait}(${names.join(", ")})\``)
    .join(" ");
}

/** The first blocker, which leads to its line; else why the loop is not launched; else its traits. */
function reasonCell({ loop, runsOn, isCovered }: NestedLoop): Cell {
  const [blocker, ...others] = loop.blockers;
  const why = loop.decisions[0]?.why ?? "";
  if (!blocker || runsOn) return isCovered && !blocker ? { text: traitsText(loop) } : { text: why, style: "faint" };
  return {
    text: blocker.message + (others.length ? ` (and ${others.length} more)` : ""),
    style: isCovered ? "faint" : "",
    tooltip: loop.blockers.map((each) => `${placeText(each)}: ${each.message}\nFix: ${each.advice}`).join("\n\n"),
    location: blocker.location,
  };
}

function loopRow(nested: NestedLoop, uri: string): Row {
  const { loop, depth, runsOn, isCovered } = nested;
  return {
    depth,
    location: loop.location,
    lines: loop.location?.uri === uri ? [loop.line, loop.end_line ?? loop.line] : undefined,
    cells: [
      lineCell(loop, uri),
      { text: loop.function, style: "name" },
      { text: loop.verdict, style: `verdict ${loop.verdict}` },
      {
        text: runsOn ?? (isCovered ? "(within)" : ""),
        style: runsOn ? "" : "faint",
        tooltip: loop.decisions.map(({ why }) => why).join("\n"),
      },
      flag(loop.canonical),
      flag(loop.perfect),
      number(loop.exits),
      { ...number(loop.guards.length), tooltip: loop.guards.join("\n") },
      reasonCell(nested),
    ],
  };
}

function functionRow(entry: FunctionEntry, uri: string): Row {
  return {
    depth: 0,
    location: entry.location,
    cells: [
      lineCell(entry, uri),
      { text: entry.name, style: "name" },
      ...[entry.loops, entry.parallel, entry.launched, entry.canonical, entry.perfect, entry.exits].map((n) =>
        number(n),
      ),
      ...[entry.io, entry.read_only, entry.unsafe_control_flow].map(flag),
    ],
  };
}

/** The loops that a profile has times for, the longest first. */
function timeTables(loops: NestedLoop[], uri: string): Table[] {
  const timed = loops.flatMap((nested) => (nested.loop.time ? [{ nested, ...nested.loop.time }] : []));
  const rows = timed
    .sort((a, b) => a.rank - b.rank)
    .map(({ nested, rank, share, seconds, own_seconds }): Row => {
      const row = loopRow(nested, uri);
      const shares = [share, (share * own_seconds) / seconds].map((part) => ({ text: `${(100 * part).toFixed(1)}%` }));
      return { ...row, depth: 0, cells: [number(rank), ...shares, ...row.cells.slice(0, 4), reasonCell(nested)] };
    });
  const columns = "Rank|Of the run|Own|Line|Function|Verdict|Runs on|Traits or reason".split("|");
  return rows.length ? [{ title: "Time", columns, rows }] : [];
}

export function tablesOf({ loops, functions }: Findings, uri: string): Table[] {
  return [
    {
      title: "Loops",
      columns: "Line|Function|Verdict|Runs on|Canonical|Perfect|Exits|Guards|Traits or reason".split("|"),
      rows: nest(loops).map((nested) => loopRow(nested, uri)),
    },
    {
      title: "Functions",
      columns:
        "Line|Function|Loops|Parallel|Launched|Canonical|Perfect|Exits|Input/output|Read-only|Unsafe control flow".split(
          "|",
        ),
      rows: inSourceOrder(functions).map((entry) => functionRow(entry, uri)),
    },
    ...timeTables(nest(loops), uri),
  ];
}
