// @ts-check
// A three-way merge of two phones' edits to one army list or battlefield. Nothing that either added is lost.

/** @typedef {Record<string, any>} List */

/**
 * Merges two edits of `base`. Where both rewrote the same words, `mine` stand, and the others are named in `overruled`.
 *
 * @param {List} base
 * @param {List} mine
 * @param {List} theirs
 * @returns {{ list: List, overruled: string[] }}
 */
export function mergeLists(base, mine, theirs) {
  /** @type {string[]} */
  const overruled = [];

  /** @type {(was: List, own: List, other: List) => List} */
  function mergeFields(was, own, other) {
    const merged = { ...own };
    for (const name of Object.keys({ ...was, ...other })) {
      if (same(other[name], was[name]) || same(other[name], own[name])) continue;
      if (same(own[name], was[name])) merged[name] = other[name];
      else if (name === "counters" && !Array.isArray(own[name] ?? other[name])) merged[name] = mergeFields(was[name] ?? {}, own[name] ?? {}, other[name] ?? {});
      else if (["units", "areas", "traits", "counters"].includes(name)) merged[name] = mergeItems(was[name] ?? [], own[name] ?? [], other[name] ?? []);
      else if (other[name]) overruled.push(name === "picture" ? "another picture" : String(other[name]));
    }
    return merged;
  }

  /** @type {(was: List[], own: List[], other: List[]) => List[]} */
  function mergeItems(was, own, other) {
    const [before, ours, others] = [was, own, other].map(byIdentity);
    /** @type {Map<string, List>} */
    const merged = new Map();
    for (const key of new Set([...ours.keys(), ...others.keys()])) {
      const [item, kept, theirItem] = [before.get(key), ours.get(key), others.get(key)];
      const only = /** @type {List} */ (kept ?? theirItem);
      if (kept && theirItem) merged.set(key, "trait" in kept ? pick(item ?? {}, kept, theirItem) : mergeFields(item ?? {}, kept, theirItem));
      else if (!same(only, item)) merged.set(key, only); // an edit outlasts a removal
    }
    return mergeOrders(...[before, ours, others].map((items) => [...items.keys()].filter((key) => merged.has(key)))).map((key) => merged.get(key) ?? {});
  }

  /** @type {(was: List, own: List, other: List) => List} A trait is taken whole, so that its words still fit it. */
  function pick(was, own, other) {
    if (same(own, was)) return other;
    if (!same(other, was) && !same(other, own)) overruled.push(`${other.name}: ${other.sentence}`);
    return own;
  }

  return { list: mergeFields(base, mine, theirs), overruled };
}

/**
 * Units and areas are known by their `uid`, whatever they are renamed. Traits and counters are known by their names.
 *
 * @param {List[]} items
 */
function byIdentity(items) {
  const namesakesBefore = (/** @type {number} */ index) => items.slice(0, index).filter(({ name }) => name === items[index].name).length;
  return new Map(items.map((item, index) => [String(item.uid ?? `${namesakesBefore(index)} ${item.name}`), item]));
}

/**
 * Takes the order of whichever phone changed it. What only the other phone has goes after the item that it followed.
 *
 * @param {string[][]} orders As it was, on this phone, and on the other.
 */
function mergeOrders(...[was, own, other]) {
  const isUnmoved = same(own.filter((key) => was.includes(key)), was.filter((key) => own.includes(key)));
  const [merged, rest] = isUnmoved ? [[...other], own] : [[...own], other];
  rest.forEach((key, index) => merged.includes(key) || merged.splice(merged.indexOf(rest[index - 1]) + 1, 0, key));
  return merged;
}

/** @type {(one: unknown, another: unknown) => boolean} Keys may be in any order, and an empty value is none. */
const same = (one, another) => JSON.stringify(one || null, tidy) === JSON.stringify(another || null, tidy);

/** @type {(key: string, value: any) => unknown} */
const tidy = (_, value) => (value?.constructor === Object ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => a.localeCompare(b))) : value || undefined);
