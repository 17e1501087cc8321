// Makes a list of buttons one stop for Tab, with the arrow keys moving inside it.

function buttonsIn(list: HTMLElement): HTMLButtonElement[] {
  return [...list.querySelectorAll("button")];
}

/** Lets Tab reach only one button: `wanted`, or else the one with the focus, or else the first. */
export function setTabStop(list: HTMLElement, wanted?: HTMLElement): void {
  const buttons = buttonsIn(list);
  const stop = wanted ?? buttons.find((button) => button === document.activeElement) ?? buttons[0];
  for (const button of buttons) button.tabIndex = button === stop ? 0 : -1;
}

export function bindListKeys(list: HTMLElement): void {
  list.addEventListener("focusin", () => setTabStop(list));
  list.addEventListener("keydown", (event) => {
    const buttons = buttonsIn(list);
    const index = buttons.findIndex((button) => button === event.target);
    const moves: Record<string, number> = {
      ArrowUp: index - 1,
      ArrowDown: index + 1,
      Home: 0,
      End: buttons.length - 1,
    };
    const next = moves[event.key];
    if (next === undefined) return;
    event.preventDefault();
    buttons[next]?.focus();
  });
}

/** Gives `list` these children, and does not move those that it has, which would lose the focus. */
export function setChildren(list: HTMLElement, children: HTMLElement[]): void {
  const wanted = new Set<Element>(children);
  for (const child of [...list.children]) if (!wanted.has(child)) child.remove();
  let next = list.firstElementChild;
  for (const child of children) {
    if (child === next) next = child.nextElementSibling;
    else list.insertBefore(child, next);
  }
}
