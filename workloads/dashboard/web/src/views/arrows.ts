type Direction = readonly [x: number, y: number];

const DIRECTIONS = new Map<string, Direction>([
  ["ArrowLeft", [-1, 0]],
  ["ArrowRight", [1, 0]],
  ["ArrowUp", [0, -1]],
  ["ArrowDown", [0, 1]],
]);

const FOCUSABLE = "a[href], button, input, select, textarea, summary, [tabindex]";
const SLIDER = "[role=slider], input[type=range], input[type=number], input[type=time]";
/** How much further something counts for each pixel that it lies off to the side. */
const ASIDE = 4;

/**
 * Lets the arrow keys reach everything, as a television's remote needs. A slider that they land on
 * is only passed over until Enter takes hold of it, so that crossing the screen dims no lamp.
 */
export function followArrows(): void {
  addEventListener("keydown", onKey, { capture: true });
  for (const event of ["focusout", "pointerdown"]) {
    addEventListener(event, ({ target }) => target instanceof Element && target.removeAttribute("data-passing"));
  }
}

function onKey(event: KeyboardEvent): void {
  const from = document.activeElement;
  if (event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
  if (event.key === "Enter" && from?.matches(SLIDER)) {
    event.preventDefault();
    from.toggleAttribute("data-passing");
  }
  const direction = DIRECTIONS.get(event.key);
  if (!direction || (from && usesArrow(from, direction))) return;
  event.preventDefault();
  event.stopPropagation();
  const layer = [...document.querySelectorAll("dialog:modal")].at(-1) ?? document.body;
  const all = [...layer.querySelectorAll<HTMLElement>(FOCUSABLE)].filter(
    (it) =>
      it.tabIndex >= 0 &&
      !it.matches(":disabled") &&
      !it.closest("[inert]") &&
      it.checkVisibility({ visibilityProperty: true }),
  );
  const next = from && from !== layer && layer.contains(from) ? nearest(from, all, direction) : all[0];
  if (!next) scroll(from, direction);
  next?.focus({ preventScroll: true });
  next?.scrollIntoView({ block: "nearest", inline: "nearest" });
  if (next?.matches(SLIDER)) next.setAttribute("data-passing", "");
}

function usesArrow(element: Element, [x, y]: Direction): boolean {
  if (element.matches(SLIDER)) return !element.hasAttribute("data-passing");
  if (element.matches("input[list]") && y > 0) return true;
  if (!(element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement)) return false;
  const { selectionStart: start, selectionEnd: end, value } = element;
  if (y !== 0 && element instanceof HTMLInputElement) return false;
  // An address field does not tell where its caret is.
  if (start === null) return element.type === "email" && value !== "";
  return start !== end || (x + y < 0 ? start > 0 : start < value.length);
}

/** Looks within each scrolling box before leaving it, since what has scrolled out lies under its neighbours. */
function nearest(from: Element, all: readonly HTMLElement[], direction: Direction): HTMLElement | undefined {
  for (const box of [...scrollersAround(from), document.body]) {
    const [best] = all
      .filter((it) => it !== from && box.contains(it))
      .map((it) => ({ it, cost: cost(from.getBoundingClientRect(), it.getBoundingClientRect(), direction) }))
      .filter(({ it, cost }) => cost < Infinity && !isScrolledAway(it, from))
      .sort((a, b) => a.cost - b.cost);
    if (best) return best.it;
  }
  return undefined;
}

function scrollersAround(element: Element): Element[] {
  const parent = element.parentElement;
  if (!parent) return [];
  const overflows = parent.scrollHeight > parent.clientHeight || parent.scrollWidth > parent.clientWidth;
  const scrolls = overflows && /auto|scroll/.test(getComputedStyle(parent).overflow);
  return [...(scrolls ? [parent] : []), ...scrollersAround(parent)];
}

function isScrolledAway(element: Element, from: Element): boolean {
  const { top, bottom, left, right } = element.getBoundingClientRect();
  return scrollersAround(element).some((box) => {
    const edge = box.getBoundingClientRect();
    return (
      !box.contains(from) && (bottom <= edge.top || top >= edge.bottom || right <= edge.left || left >= edge.right)
    );
  });
}

function cost(from: DOMRect, to: DOMRect, [x, y]: Direction): number {
  const span = (rect: DOMRect, across: boolean) =>
    (across ? [rect.left, rect.right] : [rect.top, rect.bottom]) as [number, number];
  const [[fromStart, fromEnd], [toStart, toEnd]] = [span(from, x !== 0), span(to, x !== 0)];
  const ahead = x + y > 0 ? toStart - fromEnd : fromStart - toEnd;
  const [[fromLow, fromHigh], [toLow, toHigh]] = [span(from, x === 0), span(to, x === 0)];
  const aside = Math.max(0, toLow - fromHigh + 1, fromLow - toHigh + 1);
  // Neighbours may touch, or overlap by a rounding.
  if (ahead < -2) return Infinity;
  // Of several straight ahead, the one most in line wins.
  return ahead + aside * ASIDE + Math.abs(toLow + toHigh - fromLow - fromHigh) / 100;
}

/** Past the last control there may still be something to read. */
function scroll(from: Element | null, [, y]: Direction): void {
  const box = (from && scrollersAround(from)[0]) ?? document.querySelector("main");
  box?.scrollBy(0, (y * box.clientHeight) / 2);
}
