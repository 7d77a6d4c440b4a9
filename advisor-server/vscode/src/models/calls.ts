// The call graph, unfolded into trees of callees or of callers.
import type { Branch } from "./branch";
import type { Call, Definition, FunctionEntry } from "./findings";
import { counted, inSourceOrder, placeText } from "./presenting";

/** For each function, its neighbours in one direction, with the first call that joins the two. */
type Edges = Map<FunctionEntry, Map<FunctionEntry, Call>>;

const keyOf = ({ name, file, line }: Definition): string => JSON.stringify([name, file, line]);

function edgesOf(functions: FunctionEntry[]): { callees: Edges; callers: Edges } {
  const byKey = new Map(functions.map((entry) => [keyOf(entry), entry]));
  const noEdges = (): Edges => new Map(functions.map((entry) => [entry, new Map<FunctionEntry, Call>()]));
  const [callees, callers] = [noEdges(), noEdges()];
  for (const caller of functions)
    for (const call of inSourceOrder(caller.calls))
      for (const callee of call.definitions.map((definition) => byKey.get(keyOf(definition)))) {
        if (!callee || callees.get(caller)?.has(callee)) continue;
        callees.get(caller)?.set(callee, call);
        callers.get(callee)?.set(caller, call);
      }
  return { callees, callers };
}

/** What a function calls outside the program or through an unknown pointer, gathered in one branch. */
function outsideCalls(entry: FunctionEntry): Branch[] {
  const firstCalls = new Map<string | null, Call>();
  for (const call of inSourceOrder(entry.calls))
    if (!call.definitions.length && !firstCalls.has(call.callee)) firstCalls.set(call.callee, call);
  const leaves = [...firstCalls.values()].map((call) => ({
    label: call.callee ?? "(a pointer)",
    tooltip: `Called at ${placeText(call)}`,
    icon: call.callee ? "library" : "question",
    location: call.location,
  }));
  if (leaves.length < 2) return leaves;
  const description = leaves.map(({ label }) => label).join(", ");
  return [{ label: "(other calls)", description, tooltip: description, icon: "library", children: () => leaves }];
}

function describe(entry: FunctionEntry): Branch {
  const loops = entry.loops ? `${entry.launched ?? 0} of ${counted(entry.loops, "loop")} launched` : "";
  const traits = [
    entry.io ? "input/output" : "",
    entry.read_only ? "read-only" : "",
    entry.unsafe_control_flow ? "unsafe control flow" : "",
  ];
  return {
    label: entry.name,
    description: entry.loops === undefined ? placeText(entry) : loops,
    tooltip: [placeText(entry), loops, ...traits].filter(Boolean).join("\n"),
    icon: entry.loops ? "circle-large-filled" : "symbol-function",
    hue: entry.launched ? "green" : entry.loops ? "red" : undefined,
    location: entry.location,
  };
}

/** `path` has the functions above this one. */
function unfold(entry: FunctionEntry, edges: Edges, leaves: typeof outsideCalls, path: FunctionEntry[]): Branch {
  if (path.includes(entry)) return { ...describe(entry), description: "recursive", icon: "sync" };
  const neighbours = [...(edges.get(entry) ?? [])];
  const children = (): Branch[] => [
    ...neighbours.map(([next, call]) => ({
      ...unfold(next, edges, leaves, [...path, entry]),
      callSite: call.location,
    })),
    ...leaves(entry),
  ];
  return {
    ...describe(entry),
    children: neighbours.length || leaves(entry).length ? children : undefined,
    isOpen: path.length < 2 && neighbours.length > 0,
  };
}

/** A tree for `main`, for each other function that nothing calls, and for each cycle that those do not reach. */
export function calleeTrees(functions: FunctionEntry[]): Branch[] {
  const { callees, callers } = edgesOf(functions);
  const rank = (entry: FunctionEntry): number => (entry.name === "main" ? 0 : callers.get(entry)?.size ? 2 : 1);
  const reached = new Set<FunctionEntry>();
  const trees = [];
  for (const root of [...functions].sort((a, b) => rank(a) - rank(b))) {
    if (reached.has(root)) continue;
    trees.push(unfold(root, callees, outsideCalls, []));
    const pending = [root];
    for (let next; (next = pending.pop());)
      if (!reached.has(next)) {
        reached.add(next);
        pending.push(...(callees.get(next)?.keys() ?? []));
      }
  }
  return trees;
}

/** A tree for each function of the file. */
export function callerTrees(functions: FunctionEntry[], uri: string): Branch[] {
  const { callers } = edgesOf(functions);
  return inSourceOrder(functions)
    .filter((entry) => entry.location?.uri === uri)
    .map((entry) => unfold(entry, callers, () => [], []));
}
