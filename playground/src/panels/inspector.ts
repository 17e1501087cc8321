// The facts of the walk and the variables, in the moment that is shown.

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
  // The innermost come last from the library, and matter most.
  list("variables", variables.slice(-MAX_LISTED).reverse());
}
