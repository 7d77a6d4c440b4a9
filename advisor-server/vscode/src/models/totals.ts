// The totals of a project, as branches.
import type { Branch } from "./branch";
import type { ProjectTotals, Totals } from "./findings";
import { baseName, counted } from "./presenting";

const HUES = { parallel: "green", pipeline: "yellow", sequential: "red" } as const;
const START = { line: 0, character: 0 };

function group(label: string, icon: string, members: Branch[], description?: string): Branch[] {
  return members.length ? [{ label, icon, description, children: () => members }] : [];
}

/** The files in which `count` is not zero, the highest first. */
function filesBy(project: ProjectTotals, count: (totals: Totals) => number): Branch[] {
  return project.files
    .filter(({ totals }) => count(totals))
    .sort((a, b) => count(b.totals) - count(a.totals))
    .map(({ file, uri, totals }) => ({
      label: baseName(file),
      description: counted(count(totals), "loop"),
      tooltip: file,
      icon: "file-code",
      location: { uri, range: { start: START, end: START } },
    }));
}

export function totalsTrees(project: ProjectTotals): Branch[] {
  const { totals } = project;
  const verdicts = (["parallel", "pipeline", "sequential"] as const).flatMap((verdict) =>
    group(
      `${totals[verdict]} ${verdict}`,
      "circle-large-filled",
      filesBy(project, (each) => each[verdict]),
    ).map((branch) => ({ ...branch, hue: HUES[verdict] })),
  );
  const blockers = Object.entries(totals.blockers)
    .sort(([, a], [, b]) => b - a)
    .flatMap(([code, count]) =>
      group(
        code,
        "circle-slash",
        filesBy(project, (each) => each.blockers[code] ?? 0),
        counted(count, "loop"),
      ),
    );
  const failed = project.not_compiled.map((file) => ({ label: baseName(file), tooltip: file, icon: "file-code" }));
  return [
    ...verdicts,
    ...group(
      `${totals.launched} launched`,
      "play",
      filesBy(project, (each) => each.launched),
    ),
    ...group("blockers", "circle-slash", blockers),
    ...group(`${counted(failed.length, "file")} not compiled`, "error", failed),
  ];
}

export function totalsText({ files, functions, loops }: Totals): string {
  return `${counted(loops, "loop")}, ${counted(functions, "function")}, ${counted(files, "file")}`;
}
