"""Time shaderlens beside its fastest free peers, and rewrite those parts of docs/benchmark.md."""

import argparse
import subprocess
import sys
import time
import traceback
from pathlib import Path

from . import calibration, costs, documents, filters, formats, jobs, live, papers, payloads, synth
from .page import Page, Part
from .programs import ROOT, SETTINGS, Length

# In the page's order, and run in it: what most users decide by comes first.
PARTS: dict[str, Part] = {
    "live": live.barcodes,
    "mobile-start": live.mobile_start,
    "jobs": jobs.by_size,
    "scenes": jobs.hard_scenes,
    "live-shapes": live.shapes,
    "formats": formats.by_format,
    "documents": documents.many_pages,
    "parse": payloads.parse,
    "calibration": calibration.calibrate,
    "frames": costs.frames,
    "passes": costs.passes,
    "main-thread": costs.main_thread,
    "start": costs.start,
    "synth": synth.synth,
    "filters": filters.beside_opencv,
    "browser-filters": filters.in_browser,
    "growth": costs.growth,
    "papers": papers.beside_ours,
    "marker-stages": papers.marker_stages,
    "hough": papers.hough,
    "tricks": papers.tricks,
    "folders": jobs.of_folders,
}


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="npm run bench --", description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"all, or some of: {', '.join(PARTS)}")
    length = parser.add_mutually_exclusive_group()
    long_help = (
        "more clips, pictures and sizes, every filter, WebGL2 and WebGPU by name, and a long synth soak"
    )
    length.add_argument("--long", dest="length", action="store_const", const=Length.LONG, help=long_help)
    smoke_help = "tiny inputs, only to see that each part runs; writes target/benchmark.md"
    length.add_argument("--smoke", dest="length", action="store_const", const=Length.SMOKE, help=smoke_help)
    folders_help = "also time these folders of pictures, each with a truth.jsonl as scripts/scenes writes it"
    parser.add_argument("--folders", nargs="+", type=Path, default=[], metavar="DIR", help=folders_help)
    parser.add_argument("--program", type=Path, help="a built `shaderlens`, in place of a release build")
    parser.set_defaults(length=Length.USUAL)
    args = parser.parse_args()
    if unknown := set(args.parts) - set(PARTS):
        parser.error(f"no part is called {', '.join(unknown)}")
    if "folders" in args.parts and not args.folders:
        parser.error("the part `folders` needs --folders")
    return args


def main() -> None:
    args = arguments()
    SETTINGS.length, SETTINGS.folders = args.length, args.folders
    if args.program:
        SETTINGS.program = args.program.absolute()
    else:
        subprocess.run(["cargo", "build", "--release"], cwd=ROOT, check=True)
    page = Page(ROOT / ("target" if args.length is Length.SMOKE else "docs") / "benchmark.md", PARTS)
    machine, failed = costs.machine(), []
    chosen = [name for name in PARTS if name != "folders" and name in (args.parts or PARTS)]
    for name in chosen + ["folders"] * bool(args.folders):
        began = time.perf_counter()
        try:
            tables = PARTS[name]()
        except Exception:
            traceback.print_exc()
            failed.append(name)
            continue
        page.rewrite(name, tables, machine)
        print(f"{tables}\n\n({name}: {time.perf_counter() - began:.0f} s)\n", flush=True)
    if failed:
        sys.exit(f"These parts failed, and keep their last tables: {' '.join(failed)}")


if __name__ == "__main__":
    main()
