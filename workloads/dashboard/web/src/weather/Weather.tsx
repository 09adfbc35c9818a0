export function Weather() {
  return null;
}
