/**
 * What the page stores and what people paste into it, in Node, against a stand-in for `localStorage`.
 * The random cases are seeded. `RUNS=100000 node --test tests/browser/stored.test.js` tries more.
 */
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { storedSettings } from "../../dist/page/markers/settings.js";
import { toCsv, toJson } from "../../dist/page/scan/export.js";
import { CodeList, keyOf } from "../../dist/page/scan/list.js";
import { Wanted } from "../../dist/page/scan/wanted.js";
import { fromFile, Library, toFile } from "../../dist/page/synth/library.js";

const RUNS = Number(process.env.RUNS ?? 300);
const PIECES = [
  ..."{}[]\",:\\\t\r\n;='\0\uFEFF\uD83D é-.019E+X",
  "null",
  "true",
  "1e999",
  "__proto__",
  '"version":2,',
];

/** Runs `property` on fresh storage with each seed's dice, and names the seed that fails. */
async function forEachSeed(property) {
  for (let seed = 0; seed < RUNS; seed++) {
    let throws = 0;
    const below = (limit) => createHash("md5").update(`${seed} ${throws++}`).digest().readUInt32LE() % limit;
    const pick = (items) => items[below(items.length)];
    const text = () => Array.from({ length: below(12) }, () => pick(PIECES)).join("");
    try {
      await property({ below, pick, text }, freshStorage());
    } catch (cause) {
      throw new Error(`Seed ${seed}: ${cause.message}`, { cause });
    }
  }
}

function freshStorage() {
  const storage = { items: new Map(), isFull: false };
  const setItem = (key, text) => {
    if (storage.isFull) throw new DOMException("Full.", "QuotaExceededError");
    storage.items.set(key, text);
  };
  Object.assign(globalThis, { localStorage: { getItem: (key) => storage.items.get(key) ?? null, setItem } });
  return storage;
}

const code = (text, addOn) => ({ format: "qr_code", text, addOn, bytes: Buffer.from(text) });
const countsOf = (list) => Object.fromEntries(list.entries.map(({ text, count }) => [text, count]));
const quietly = () => {};

/** For each key: how to open it, write something new, and read that back. */
const STORES = {
  scans: (warn, list = new CodeList("scans", warn)) => ({
    write: (text) => list.add([code(text)]),
    has: (text) => toCsv(list.entries) && JSON.parse(toJson(list.entries)).entries[0].text === text,
  }),
  patches: (warn, library = new Library(warn)) => ({
    write: (source) => library.save({ name: "mine", source }),
    has: (source) => library.find("mine").source === source,
  }),
  markers: (warn, settings = storedSettings(warn)) => ({
    write: (text) => Object.assign(settings, { value: { family: "", sizeMm: 1 + text.length } }),
    has: (text) => settings.value.sizeMm === 1 + text.length,
  }),
};

test("stored data that is damaged or newer is kept, and so is what is saved afterwards", () =>
  forEachSeed(({ below, pick, text }, { items }) => {
    const [name, open] = pick(Object.entries(STORES));
    const key = `shaderlens.${name}`;
    const [olderTab, warnings] = [open(quietly), []];
    olderTab.write(text());
    const at = below(items.get(key).length);
    const damaged =
      items.get(key).slice(0, at) + pick(["", pick(PIECES), text()]) + items.get(key).slice(at + below(9));
    items.set(key, damaged);

    const written = text();
    open((message) => warnings.push(message)).write(written);
    assert.ok(open(quietly).has(written));
    olderTab.write(written);
    assert.ok(open(quietly).has(written));
    if (warnings.length > 0) assert.equal(items.get(key), damaged);
    else assert.equal(JSON.parse(damaged).version, 1);
  }));

test("two tabs lose no scan between them, even if storage is full for a while", () =>
  forEachSeed(({ below, pick }, storage) => {
    const warnings = [];
    const tabs = [0, 1].map(() => new CodeList("counts", (message) => warnings.push(message)));
    const expected = {};
    const scan = (tab, text) => {
      tab.add([code(text)]);
      expected[text] = (expected[text] ?? 0) + 1;
      assert.ok(countsOf(tab)[text] > 0);
      if (storage.isFull) assert.match(warnings[0], /full/);
    };
    for (let step = 0; step < 20; step++) {
      storage.isFull = below(3) === 0;
      const tab = pick(tabs);
      if (below(4) > 0) scan(tab, pick(["a", "b", "c"]));
      else tab.merge(tab.remove(pick([undefined, ...tab.entries.map(keyOf)])));
    }
    storage.isFull = false;
    for (const tab of tabs) scan(tab, "last");
    assert.deepEqual(countsOf(new CodeList("counts", quietly)), expected);
  }));

test("a code whose add-on reads late is listed once, with it", () => {
  freshStorage();
  const list = new CodeList("counts", quietly);
  list.add([code("a"), code("b"), code("b")]);
  list.add([code("a", "12"), code("b", "34")], [code("a"), code("b"), code("removed by hand")]);
  const rows = list.entries.map(({ text, addOn = "", count }) => `${count} ${text}${addOn}`);
  assert.deepEqual(rows, ["1 a12", "1 b34", "1 b"]);
});

test("a second count that was corrected by hand is not taken back again", () => {
  freshStorage();
  const list = new CodeList("counts", quietly);
  list.add(Array(4).fill(code("a")));
  list.setCount(keyOf(list.entries[0]), 3);
  list.add([], [code("a"), code("a")]);
  assert.deepEqual(countsOf(list), { a: 2 });
});

test("corrections by hand end with their count", () => {
  freshStorage();
  const list = new CodeList("counts", quietly);
  list.add(Array(4).fill(code("a")));
  list.setCount(keyOf(list.entries[0]), 1);
  list.remove();
  list.add([code("a"), code("a")]);
  list.add([], [code("a")]);
  assert.deepEqual(countsOf(list), { a: 1 });
});

test("a patch comes back from its file, however an editor has saved that", () =>
  forEachSeed(async ({ pick, text }) => {
    const source = `// ${text().replace(/[\0\r\uD83D]/g, "")}\nfn voice(v: Voice) -> vec2f {}\n`;
    const file = toFile({ name: "v1.2", source });
    const saved = pick(["", "\uFEFF"]) + (await file.text()).replaceAll("\n", pick(["\n", "\r\n", "\r"]));
    assert.deepEqual(await fromFile(new File([saved], file.name)), { name: "v1.2", source });
    await assert.rejects(fromFile(new File([Buffer.from(saved, "utf16le")], "a.wgsl")), /a.wgsl.*UTF-8/);
  }));

const PEN = { text: "4006381333931", gtin: "04006381333931" };
const COLA = { text: "049000028911", gtin: "00049000028911" };
const BOOK = { text: "9780306406157", gtin: "09780306406157" };
const BOX = { text: "Box 7, left" };

test("Find knows a number however it was written down", () => {
  const entries = [PEN, COLA].map((code) => ({ ...code, format: "", count: 1, firstSeen: "", lastSeen: "" }));
  const lists = [
    "\uFEFF4006381333931\r\n\r\n 049000028911 \r\n",
    "4006381333931\r49000028911",
    "4006381333931, 049000028911",
    "4006381333931 049000028911",
    "4006381333931\t049000028911\n",
    "4 006381 333931\n0\u00A049000\u00A002891\u00A01",
    "400-6381-333931\n0–49000–02891–1",
    "4,006,381,333,931\n49.000.028.911",
    "4006381333931.0\n49000028911,00",
    "4.006381333931E+12\n4,9000028911E+10",
    "４００６３８１３３３９３１\n\u200E049000028911\u200B",
    `'4006381333931\n="049000028911"`,
    "- 4006381333931 pens\n2. 049000028911 (cola)",
    "Pen\t4006381333931\t3\nCola\t49000028911\t12",
    'Pen;4006381333931;1,99\n"Cola; 2 l";049000028911;0,99',
    toCsv(entries).replace(/.*\r\n/, ""),
    toCsv(entries),
    "EAN-13\n4006381333931\n049000028911",
    "Artikel;Strichcode\nPen;4006381333931\nCola;049000028911",
    "2 x 4006381333931\n049000028911 x12",
  ];
  for (const list of lists) {
    const wanted = new Wanted(list);
    const matches = [PEN, COLA, BOOK, BOX].map((code) => wanted.match(code));
    assert.deepEqual(
      [matches, wanted.problem],
      [[...wanted.names.map((name) => [name]), [], []], undefined],
      list,
    );
  }
});

test("Find knows text, ISBNs and GS1 fields, and takes no part for the whole", () => {
  const serial = (value) => ({
    ...PEN,
    text: "",
    gs1: [
      { ai: "01", value: PEN.gtin },
      { ai: "21", value },
    ],
  });
  const wanted = new Wanted(
    `Box 7, left\n0-306-40615-2\n(01)${PEN.gtin}(21)A1\nhttps://example.org/${COLA.gtin}`,
  );
  const counts = [BOX, BOOK, serial("A1"), serial("A2"), COLA, { text: "Box" }].map(
    (code) => wanted.match(code).length,
  );
  assert.deepEqual(counts, [1, 1, 1, 0, 0, 0]);
  assert.deepEqual(new Wanted("A-1, A-2; A-3").names, ["A-1", "A-2", "A-3"]);
});

test("Find takes an order as people write it", () => {
  const [first, second] = [{ text: "SKU-AB12" }, { text: "SKU-ZZ99" }];
  const orders = [
    "SKU-AB12, SKU-ZZ99",
    "SKU-AB12 SKU-ZZ99",
    "SKU-AB12\tSKU-ZZ99",
    "Please fetch SKU-AB12 and SKU-ZZ99",
    "sku-ab12\nSku-Zz99",
    "2 x SKU-AB12\n3xSKU-ZZ99",
    "- SKU-AB12 (2)\n- SKU-ZZ99 x4",
    "SKU\nSKU-AB12\nSKU-ZZ99",
    "Item,Qty,Bin\nSKU-AB12,2,B-17\nSKU-ZZ99,1,C-22",
    "SKU-AB12\tB-01-3\nSKU-ZZ99\tB-02-1",
    "SKU-AB12;4006381333931;330ml;2025-01-31\nSKU-ZZ99;049000028911;6x;2025-02-01",
  ];
  for (const order of orders) {
    const wanted = new Wanted(order);
    assert.deepEqual(
      [wanted.match(first), wanted.match(second)],
      wanted.names.map((name) => [name]),
      order,
    );
  }
  assert.deepEqual(new Wanted("A-100\nSKU-AB12, SKU-ZZ99").names, ["A-100", "SKU-AB12", "SKU-ZZ99"]);
  assert.deepEqual(new Wanted("Blue pens\tSKU-AB12\t3").names, ["Blue pens · SKU-AB12 · 3"]);
  assert.deepEqual(new Wanted("bit.ly/aB3\nbit.ly/Ab3").match({ text: "bit.ly/Ab3" }), ["bit.ly/Ab3"]);
});

test("Find looks for exactly the codes of the page's own CSV, also from a spreadsheet's cells", () => {
  const texts = ['say "hi", ok', "two\nlines", "=1+1", "'", PEN.text];
  const csv = toCsv(
    texts.map((text) => ({ text, format: "qr_code", count: 1, firstSeen: "", lastSeen: "" })),
  );
  assert.deepEqual(new Wanted(csv).names, texts);
  const cells = `text\tformat\tadd_on\tcount\tfirst_seen\tlast_seen\n'${PEN.text}\tean_13\t\t2\t\t\n`;
  assert.deepEqual(new Wanted(cells).names, [PEN.text]);
});

test("CSV guards what a spreadsheet would rewrite, and nothing else", () => {
  const cellOf = (text) => toCsv([{ text, format: "", firstSeen: "", lastSeen: "" }]).split("\r\n")[1];
  const { guarded, plain } = JSON.parse(
    readFileSync(new URL("../common/spreadsheet.json", import.meta.url), "utf8"),
  );
  for (const text of guarded) assert.ok(cellOf(text).startsWith(`"'${text}"`), text);
  for (const text of [...plain, "https://example.org/1"])
    assert.ok(cellOf(text).startsWith(`"${text}"`), text);
});

/** Saved by the page of version 0.1.0, and never to be changed. */
const released = (name) => readFileSync(new URL(`stored-format-1/${name}`, import.meta.url), "utf8");

test("the first release's exports and patch file open whole", async () => {
  freshStorage().items.set("shaderlens.scans", JSON.parse(released("storage.json"))["shaderlens.scans"]);
  const { entries } = new CodeList("scans", assert.fail);
  assert.deepEqual(JSON.parse(toJson(entries)), JSON.parse(released("scans.json")));

  const wanted = new Wanted(released("scans.csv"));
  assert.deepEqual(
    wanted.names,
    entries.map(({ text }) => text),
  );
  assert.deepEqual(wanted.among([`PKG-20481 · code_128 · 1 · ${entries[1].firstSeen}`]), ["PKG-20481"]);

  const [saved] = JSON.parse(JSON.parse(released("storage.json"))["shaderlens.patches"]).data;
  assert.deepEqual(await fromFile(new File([released("patch.wgsl")], "my fm.wgsl")), saved);
});

test("Find says which number a spreadsheet has cut short", () => {
  assert.match(new Wanted("1234\n4.00638E+12").problem, /Line 2.*4\.00638E\+12.*as text/);
});

test("whatever else is pasted, a code on a line of its own is found", () =>
  forEachSeed(({ text }) => {
    const line = `A${text().replace(/[\r\n]/g, "")}Z`;
    const wanted = new Wanted([text(), PEN.text, line, text()].join("\n"));
    assert.ok(wanted.match(PEN).includes(PEN.text) && wanted.match({ text: line }).length > 0);
  }));

test("a quantity beside a product's number is not looked for", () => {
  const wanted = new Wanted(`Pens\t${PEN.text}\t12\nBin\t34`);
  assert.deepEqual(
    [PEN, { text: "12" }, { text: "34" }].map((code) => wanted.match(code).length),
    [1, 0, 1],
  );
});
