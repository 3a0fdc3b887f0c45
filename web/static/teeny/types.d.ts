// The parts of a table's update that Teeny's page reads. web/events.py and companion/engine/prompt.py define them.

export type Side = "A" | "B";

export interface Mini {
  id: string;
  name: string;
  side: Side;
  /** Like `speed`, 0 until its stats are given. */
  attack: number;
  speed: number;
  at: string | null;
  down: boolean;
  slain: boolean;
  acted: boolean;
  /** The page adds the address of its picture, and whether the table is only guessing which mini this is. */
  portrait?: string;
  unsure?: boolean;
}

export interface State {
  turn: number;
  waiting: string;
  step: number | null;
  impetus: Side | null;
  winner: Side | "draw" | null;
  sides: Record<Side, { name: string }>;
  specials: Record<Side, number | null>;
  points: Record<Side, number> | null;
  minis: Record<string, Mini>;
  active: { mini: string; actions: number; struck: boolean } | null;
  target: string | null;
  solo: { side: Side; strength: string } | null;
  scenario: { specials: { name: string }[] } | null;
}

export interface Command {
  do: string;
  mini?: string;
  to?: string;
  name?: string;
  target?: string;
  focus?: boolean;
}

export interface Choice {
  kind: string;
  label: string;
  note: string;
  commands: Command[];
  piece: string | null;
  target: string | null;
}

export interface Prompt {
  headline: string;
  side: Side | null;
  die: object | null;
  choices: Choice[];
  pending: Command[];
  up: string[];
  detail: string;
  watched: boolean;
  automatic: boolean;
}

export interface Match {
  revision: number;
  lost: boolean;
  state: State;
  prompt: Prompt;
  last_die: { side: Side; value: number; outcome: string; piece: string | null; revision: number } | null;
  log: { depth: number }[];
}

/** How a square is lit. `cost` is in specials, and `tag` is a word across the mini that stands there. */
export interface Light {
  kind: string;
  label?: string;
  cost?: number;
  tag?: string;
}
