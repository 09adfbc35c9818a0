import { question } from "../house/question";
import { Sheet } from "./parts";

/** The confirming tap that a sensitive change needs. */
export function Question() {
  if (!question.value) return null;
  const { text, answer } = question.value;
  return (
    <Sheet key={text} title={text} onClose={() => answer(false)}>
      <div class="answers">
        <button type="button" class="button" onClick={() => answer(false)}>
          Cancel
        </button>
        {/* The second half of a double tap is not a decision. */}
        <button type="button" class="button primary" onClick={(event) => event.detail < 2 && answer(true)}>
          Confirm
        </button>
      </div>
    </Sheet>
  );
}
