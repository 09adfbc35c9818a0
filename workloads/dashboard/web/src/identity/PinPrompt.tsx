export function PinPrompt() {
  return null;
}
