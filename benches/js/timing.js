/** Runs in a page and in Node. */

/**
 * A record of `search`'s time and answer for each of `sources`, which `load` makes its input. Engines optimize wasm
 * once it has run for a while, so it first gets `warmUpMs` of that.
 */
export async function timeSearches(who, search, load, sources, warmUpMs) {
  const [first, records] = [await load(sources[0]), []];
  const end = performance.now() + warmUpMs;
  do await search(first);
  while (performance.now() < end);
  for (const source of sources) {
    const input = await load(source);
    const start = performance.now();
    const found = await search(input);
    records.push({ who, ms: performance.now() - start, found });
  }
  return records;
}

/** The mean time of `work` over a tenth of a second, after as long to warm up. */
export async function meanMicroseconds(work) {
  const [SPAN_MS, BATCH] = [100, 50];
  async function span() {
    const start = performance.now();
    let calls = 0;
    for (; performance.now() < start + SPAN_MS; calls += BATCH) {
      for (let call = 0; call < BATCH; call++) await work();
    }
    return (1000 * (performance.now() - start)) / calls;
  }
  await span();
  return span();
}
