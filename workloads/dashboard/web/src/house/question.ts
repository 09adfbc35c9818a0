import { signal } from "@preact/signals";

/** A question left on a wall must not be answered by the next person to pass. */
const QUESTION_MS = 20_000;

export const question = signal<{ text: string; answer: (yes: boolean) => void } | undefined>(undefined);

export function ask(text: string): Promise<boolean> {
  question.value?.answer(false);
  return new Promise((resolve) => {
    const lapse = setTimeout(() => answer(false), QUESTION_MS);
    function answer(yes: boolean): void {
      clearTimeout(lapse);
      question.value = undefined;
      resolve(yes);
    }
    question.value = { text, answer };
  });
}
