export function StatusOrb() {
  return null;
}
