export function Face() {
  return null;
}
