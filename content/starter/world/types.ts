// The shapes that the rules and the client share.

/** A row of data/items.csv. Poppy sells it for its price, and buys it for its value. */
export interface Item {
  id: string;
  name: string;
  price?: number;
  value?: number;
  use?: "fence" | "furnish" | "plant" | "eat";
  damage?: number;
}

/** A row of data/goals.csv. */
export interface Goal {
  deed: string;
  times: number;
  coins: number;
  where?: string;
  text: string;
}

/** How many a player has of each item, or how often it has done each deed. */
export type Counts = Record<string, number>;

export interface Built {
  item: string;
  map: string;
  x: number;
  y: number;
}

export interface Crop {
  item: string;
  farmer: number;
  ripeAt: number;
}

export interface Health {
  now: number;
  most: number;
}

export interface Leaders {
  top: { rank: number; name: string; score: number }[];
  rank: number;
}
