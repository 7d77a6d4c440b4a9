// Small helpers for presenting counts and places.
import type { Place } from "./findings";

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

export function baseName(file: string): string {
  return file.slice(file.lastIndexOf("/") + 1);
}

export function placeText(place: Place): string {
  return `${baseName(place.file)}:${place.line}`;
}

export function inSourceOrder<Each extends Place>(places: Each[]): Each[] {
  return [...places].sort((a, b) => a.line - b.line);
}
