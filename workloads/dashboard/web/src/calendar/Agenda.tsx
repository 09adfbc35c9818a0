/** The events of the coming days, as a part of the Today page. */
export function Agenda() {
  return null;
}
