import type { Location } from "./findings";

/** An item of a tree view. */
export interface Branch {
  label: string;
  description?: string;
  tooltip?: string;
  /** The name of one of the editor's icons. */
  icon: string;
  hue?: "green" | "yellow" | "red";
  location?: Location;
  callSite?: Location;
  /** Absent for a leaf. They are made on demand, since a graph unfolds into a tree of any size. */
  children?: () => Branch[];
  isOpen?: boolean;
}
