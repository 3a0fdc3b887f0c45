// @ts-check
// The diagram of a game that draws none: the review shows its log alone.

export class Diagram {
  element = document.createElement("div");

  draw() {}
}
