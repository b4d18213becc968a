/** All and Aim: every code, or only the one that is aimed at or tapped. Both fill one list. */
import { type Barcode, codeAt, type Point, type Result, type Scan } from "../../lib/index.js";
import type { Shell } from "../panel.js";
import { CodeList } from "./list.js";
import { ListView } from "./list-view.js";
import { isVideo, type Mode, type Speak, spokenName } from "./modes.js";
import { plural } from "./payload.js";

const EMPTY = "Codes that you scan are listed here, and stay on this device.";

export function listingModes(shell: Shell, speak: Speak): { all: Mode; aim: Mode } {
  const list = new CodeList("scans", shell.say);
  const view = new ListView(list, { name: "scans", empty: EMPTY, onClear });
  let isAiming = false;
  /** What has been listed from the camera or picture on screen. */
  let source = { src: shell.media?.src, places: new Set<string>(), byAll: [] as Barcode[] };
  const placeOf = (code: Barcode) => code.corners.join();

  function take(codes: (Barcode & Partial<Scan>)[]): void {
    if (codes.length === 0) return;
    // An add-on is small, and may be read some frames after its code. It then takes that code's place.
    list.add(
      codes,
      codes.flatMap(({ replaces }) => replaces ?? []),
    );
    if (codes.length === 1) view.openLatest();
    shell.signal();
    speak(spokenName(codes));
  }

  function takeFromPicture(codes: Barcode[]): void {
    for (const code of codes) source.places.add(placeOf(code));
    take(codes);
    shell.redraw();
  }

  /** In Aim, codes that are still in view can be listed anew. In All, they would refill the list at once. */
  function onClear(): void {
    source.byAll = [];
    if (!isAiming) return;
    source.places.clear();
    shell.lens?.rescan();
    shell.redraw();
  }

  /** The camera starts in All, which lists a whole crowd before someone can choose Aim. */
  function offerToUnlist(): void {
    const codes = source.byAll.splice(0);
    const run = () => {
      list.add([], codes);
      onClear();
    };
    if (codes.length > 1)
      shell.say(`All has listed ${plural(codes.length, "code")}.`, { label: "Remove them", run });
  }

  function see(result: Result | undefined): void {
    if (source.src !== shell.media?.src) source = { src: shell.media?.src, places: new Set(), byAll: [] };
    if (!result) return;
    const codes = isVideo(result)
      ? result.scanned
      : result.barcodes.filter((code) => !source.places.has(placeOf(code)));
    if (!isAiming) source.byAll.push(...codes);
    if (isVideo(result)) take(codes);
    else if (!isAiming) takeFromPicture(codes);
    else if (codes.length > 0 && source.places.size === 0) shell.say("Tap a code to list it.");
  }

  function tap(point: Point, result: Result): void {
    if (isVideo(result)) take([shell.lens?.pick(point) ?? []].flat());
    else takeFromPicture([codeAt(result, point) ?? []].flat());
  }

  const shared = { element: view.element, see, tap };
  return {
    all: {
      ...shared,
      options: { barcodes: true, markers: true },
      onChoose() {
        isAiming = false;
      },
    },
    aim: {
      ...shared,
      options: { barcodes: true, aim: true },
      lightsUp: (code) => code.trackId !== undefined || source.places.has(placeOf(code)),
      onChoose() {
        isAiming = true;
        offerToUnlist();
      },
    },
  };
}
