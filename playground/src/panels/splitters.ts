// Lets the user resize the panes. Each separator sets the size of the pane that it names in
// `aria-controls`, as a share of their parent.

const MIN_PERCENT = 8;
const MAX_PERCENT = 85;
const KEY_PERCENT = 3;

function bindSplitter(splitter: HTMLElement): void {
  const pane = document.getElementById(splitter.getAttribute("aria-controls") ?? "");
  const parent = pane?.parentElement;
  if (!pane || !parent) return;
  const isVertical = splitter.ariaOrientation === "vertical";
  const [less, more] = isVertical ? ["ArrowLeft", "ArrowRight"] : ["ArrowUp", "ArrowDown"];
  /** 1 if the pane grows as the separator moves right or down, and otherwise -1. */
  const direction = splitter.previousElementSibling === pane ? 1 : -1;
  const extent = (element: HTMLElement) =>
    isVertical ? element.offsetWidth : element.offsetHeight;
  const share = () => (100 * extent(pane)) / Math.max(extent(parent), 1);
  const resize = (percent: number) => {
    pane.style.setProperty("--size", `${Math.min(Math.max(percent, MIN_PERCENT), MAX_PERCENT)}%`);
    pane.classList.add("resized");
  };

  new ResizeObserver(() => (splitter.ariaValueNow = share().toFixed(0))).observe(pane);
  splitter.addEventListener("pointerdown", (down) => {
    const along = ({ clientX, clientY }: PointerEvent) => (isVertical ? clientX : clientY);
    const before = share();
    down.preventDefault();
    splitter.setPointerCapture(down.pointerId);
    splitter.onpointermove = (move) =>
      resize(before + (100 * direction * (along(move) - along(down))) / extent(parent));
  });
  splitter.addEventListener("lostpointercapture", () => (splitter.onpointermove = null));
  splitter.addEventListener("dblclick", () => pane.classList.remove("resized"));
  splitter.addEventListener("keydown", (event) => {
    if (event.key !== less && event.key !== more) return;
    event.preventDefault();
    resize(share() + direction * (event.key === more ? KEY_PERCENT : -KEY_PERCENT));
  });
}

export function bindSplitters(): void {
  document.querySelectorAll<HTMLElement>(".splitter").forEach(bindSplitter);
}
