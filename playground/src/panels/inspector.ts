// Shows the state of the walk and the variables at the current moment.

import { find, make } from "../dom";
import type { Moment, NamedValue } from "../protocol";

const MAX_LISTED = 200;

function list(id: string, readings: NamedValue[]): void {
  const items = readings.map(([name, value]) =>
    make("div", {}, make("dt", {}, name), make("dd", { title: value }, value)),
  );
  find(id, HTMLElement).replaceChildren(...items);
}

export function inspect({ facts, variables }: Moment): void {
  list("facts", facts);
  // The innermost variables come last from the library. They are the most useful, so they are
  // listed first.
  list("variables", variables.slice(-MAX_LISTED).reverse());
}
