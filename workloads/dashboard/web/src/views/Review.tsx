import { ListChecks } from "lucide-preact";
import { useEffect, useState } from "preact/hooks";
import { request } from "../api/http";
import { href } from "./route";

/** Invites an adult to the first-run review, for as long as it has questions. */
export function Review() {
  const [count, setCount] = useState(0);
  useEffect(() => {
    request("doubts").then(
      (json) => setCount((json as { doubts?: unknown[] }).doubts?.length ?? 0),
      () => setCount(0),
    );
  }, []);
  if (count === 0) return null;
  return (
    <a class="notice" href={href("workspace", "review")}>
      <ListChecks />
      <span>
        <strong>{count === 1 ? "One question" : `${count} questions`} about your switches and buttons.</strong> Answer
        once, and Nova can do more.
      </span>
    </a>
  );
}
