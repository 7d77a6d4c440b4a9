// The parts of the server's answers that the extension reads. docs/findings.md explains the members.

export interface Position {
  line: number;
  character: number;
}

export interface Location {
  uri: string;
  range: { start: Position; end: Position };
}

export interface Place {
  file: string;
  line: number;
  location?: Location;
}

export type Verdict = "parallel" | "pipeline" | "sequential";

export interface Blocker extends Place {
  code: string;
  message: string;
  advice: string;
}

export interface Loop extends Place {
  id: string;
  end_line?: number;
  function: string;
  parent: string | null;
  verdict: Verdict;
  guards: string[];
  canonical: boolean;
  perfect: boolean;
  exits: number;
  private: string[];
  firstprivate: string[];
  lastprivate: string[];
  induction: string[];
  reduction: { name: string; op: string }[];
  blockers: Blocker[];
  decisions: { runs_on: string; why: string }[];
  /** If a profile has it. */
  time?: { rank: number; share: number; own_seconds: number; seconds: number };
}

export interface Definition extends Place {
  name: string;
}

export interface Call extends Place {
  callee: string | null;
  definitions: Definition[];
}

/** Only the functions of the file that was asked for have their loops counted. */
export interface FunctionEntry extends Definition {
  loops?: number;
  launched?: number;
  parallel?: number;
  canonical?: number;
  perfect?: number;
  exits: number;
  io: boolean;
  read_only: boolean;
  unsafe_control_flow: boolean;
  calls: Call[];
}

export interface AliasNode {
  names: string[];
  positions: (Place & { written: boolean })[];
  children: AliasNode[];
}

export interface Totals extends Record<Verdict, number> {
  files: number;
  functions: number;
  loops: number;
  launched: number;
  blockers: Record<string, number>;
}

export interface Findings {
  loops: Loop[];
  functions: FunctionEntry[];
  /** Set if the present text does not compile. The lists are then those of the last one that did. */
  error: string | null;
}

export interface Aliases {
  function: Definition;
  aliases: AliasNode;
}

export interface ProjectTotals {
  totals: Totals;
  files: { file: string; uri: string; totals: Totals }[];
  not_compiled: string[];
}

/** The answer to each request. */
export interface Answers {
  "heddle/loops": Findings;
  "heddle/callGraph": { functions: FunctionEntry[] };
  "heddle/aliasTree": Aliases | null;
  "heddle/totals": ProjectTotals;
}

export interface Status {
  uri: string;
  settled: boolean;
}
