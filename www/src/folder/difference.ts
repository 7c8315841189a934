// Two texts side by side.

/** A line of each text, by its index. A side that lacks the line has none. */
export interface Row {
  left?: number;
  right?: number;
  isSame: boolean;
}

/** Past this many pairs of lines, all that lies between the first and the last difference counts as changed. */
const MOST_PAIRS = 4_000_000;

/** Pairs up the lines along their longest common subsequence. */
export function align(left: string[], right: string[]): Row[] {
  let [start, tail] = [0, 0];
  const shorter = Math.min(left.length, right.length);
  while (start < shorter && left[start] === right[start]) start++;
  while (start + tail < shorter && left.at(-1 - tail) === right.at(-1 - tail)) tail++;
  const [height, width] = [left.length - start - tail, right.length - start - tail];

  const matches = Array.from({ length: start }, (_, index): [number, number] => [index, index]);
  if (height * width <= MOST_PAIRS) {
    const lengths = new Uint16Array((height + 1) * (width + 1));
    const after = (y: number, x: number) => lengths[y * (width + 1) + x]!;
    for (let y = height - 1; y >= 0; y--) {
      for (let x = width - 1; x >= 0; x--) {
        lengths[y * (width + 1) + x] = left[start + y] === right[start + x] ? after(y + 1, x + 1) + 1 : Math.max(after(y + 1, x), after(y, x + 1));
      }
    }
    for (let [y, x] = [0, 0]; y < height && x < width; ) {
      if (left[start + y] === right[start + x]) matches.push([start + y++, start + x++]);
      else if (after(y + 1, x) >= after(y, x + 1)) y++;
      else x++;
    }
  }
  // The last match lies past both ends, so that the lines before it get their rows.
  for (let index = tail; index >= 0; index--) matches.push([left.length - index, right.length - index]);

  const rows: Row[] = [];
  let [y, x] = [0, 0];
  for (const [nextY, nextX] of matches) {
    while (y < nextY || x < nextX) rows.push({ left: y < nextY ? y++ : undefined, right: x < nextX ? x++ : undefined, isSame: false });
    if (y < left.length) rows.push({ left: y++, right: x++, isSame: true });
  }
  return rows;
}
