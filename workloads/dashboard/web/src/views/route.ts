import { signal } from "@preact/signals";

/** The parts of the address after "#/". It lives in the fragment, so the page works under any path. */
export const route = signal(read());

addEventListener("hashchange", () => {
  route.value = read();
});

export function href(...parts: string[]): string {
  return `#/${parts.map(encodeURIComponent).join("/")}`;
}

export function go(...parts: string[]): void {
  location.hash = href(...parts);
}

function read(): readonly string[] {
  try {
    return location.hash.startsWith("#/") ? location.hash.slice(2).split("/").map(decodeURIComponent) : [];
  } catch {
    return [];
  }
}
