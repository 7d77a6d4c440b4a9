// The alias tree of a function, as branches.
import type { Branch } from "./branch";
import type { AliasNode } from "./findings";
import { placeText } from "./presenting";

function nameLeaves(node: AliasNode, mayOverlap: boolean): Branch[] {
  return node.positions.map((position, index) => ({
    label: node.names[index] ?? "",
    description: position.written ? "written" : "read",
    tooltip: position.line ? `First used at ${placeText(position)}` : undefined,
    icon: "symbol-variable",
    hue: mayOverlap ? "yellow" : undefined,
    location: position.location,
  }));
}

/** A node of several names lists them, and its subtrees hang from a branch of their own. */
function branchOf(node: AliasNode, isBelowNames: boolean): Branch {
  const below = node.children.map((child) => branchOf(child, true));
  const leaves = nameLeaves(node, isBelowNames || node.names.length > 1 || below.length > 0);
  const [first] = leaves;
  if (first && leaves.length === 1) {
    if (!below.length) return first;
    return {
      ...first,
      description: `${first.description ?? ""}; may overlap these`,
      children: () => below,
      isOpen: true,
    };
  }
  if (below.length)
    leaves.push({ label: "and each of", icon: "list-tree", hue: "yellow", children: () => below, isOpen: true });
  return {
    label: "may overlap",
    description: node.names.join(", "),
    icon: "link",
    hue: "yellow",
    location: first?.location,
    children: () => leaves,
    isOpen: true,
  };
}

export function aliasTrees(root: AliasNode): Branch[] {
  return (root.names.length ? [root] : root.children).map((node) => branchOf(node, false));
}
