export function Climate() {
  return null;
}
