export function Energy() {
  return null;
}
