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
    const [merged, unmatched] = [[...own], [...other]];
    const ownUnmatched = [...own];
    for (const item of was) {
      const [kept, theirItem] = [takeNamesake(ownUnmatched, item), takeNamesake(unmatched, item)];
      if (kept && theirItem) merged[merged.indexOf(kept)] = "trait" in item ? pick(item, kept, theirItem) : mergeFields(item, kept, theirItem);
      else if (kept && same(kept, item)) merged.splice(merged.indexOf(kept), 1);
      else if (theirItem && !same(theirItem, item)) merged.push(theirItem);
    }
    return [...merged, ...unmatched];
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
 * Removes and gives the first of `items` that has the name of `item`.
 *
 * @param {List[]} items
 * @param {List} item
 */
function takeNamesake(items, item) {
  const index = items.findIndex((each) => (each.name ?? each.id) === (item.name ?? item.id));
  return index < 0 ? undefined : items.splice(index, 1)[0];
}

/** @type {(one: unknown, another: unknown) => boolean} Keys may be in any order, and an empty value is none. */
const same = (one, another) => JSON.stringify(one || null, tidy) === JSON.stringify(another || null, tidy);

/** @type {(key: string, value: any) => unknown} */
const tidy = (_, value) => (value?.constructor === Object ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => a.localeCompare(b))) : value || undefined);
