/** Runs the synth's wasm on a GPU device of its own, and feeds the worklet without the page's help. */
import { type GpuBackend, loadWasm } from "../backend.js";
import { taskQueue } from "../task-queue.js";
import { lose, serve, transfer } from "../worker/serve.js";
import type { Block, Playhead } from "./messages.js";

/** No block or compile takes this long, unless a patch loops for ever. A new worker then takes over. */
const STUCK_MS = 30_000;

/** A report of the playhead serves for this share of the lead. */
const FRESH_SHARE = 0.25;
/** A suspended context may never report. */
const REPORT_WAIT_MS = 200;
/** A lead that has grown by this factor is worth a message of its own. */
const LEAD_NEWS = 1.1;

export interface Setup {
  sampleRate: number;
  /** WGSL by name, from before a restart. Each is compiled when it is next played. */
  sources: Map<string, string>;
  /** Absent when rendering offline. `callback` is the seconds that the audio device takes at a time. */
  speaker?: { port: MessagePort; callback: number };
}

export type PackedNote = [
  patch: string,
  id: number,
  start: number,
  frames: number | undefined,
  controls: Float64Array,
];

export type SynthWorker = Awaited<ReturnType<typeof open>>;

async function open(backend: GpuBackend, { sampleRate, sources, speaker }: Setup) {
  const wasm = await loadWasm(backend, {
    webgpu: () => import("../wasm/synth-webgpu.js"),
    webgl2: () => import("../wasm/synth-webgl2.js"),
  });
  const synth = await wasm.Synth.open(sampleRate, speaker?.callback ?? 0);
  let playhead: Playhead | undefined;
  let reportedMs = Number.NEGATIVE_INFINITY;
  let onReport: (() => void) | undefined;
  /** What the worklet was last told. */
  let sent = { isIdle: true, lead: 0 };
  const enqueue = taskQueue();
  let isRefillQueued = false;

  /** Runs `task` after those before it, since the wasm object cannot be used while it renders. */
  function inTurn<Result>(task: () => Result | Promise<Result>): Promise<Result> {
    return enqueue(async () => {
      const watchdog = setTimeout(() => lose(new Error("The GPU stopped answering.")), STUCK_MS);
      try {
        follow();
        return await task();
      } finally {
        clearTimeout(watchdog);
      }
    });
  }

  function follow(): void {
    if (playhead) synth.follow(playhead.frame, playhead.underruns);
  }

  function send(samples: Float32Array, reportAt = synth.nextReport()): void {
    const start = synth.position() - samples.length / 2;
    sent = { isIdle: synth.isIdle(), lead: synth.lead() };
    const block: Block = { start, samples, reportAt, voices: synth.voiceCount(), ...sent };
    speaker?.port.postMessage(block, [samples.buffer]);
  }

  function refill(): void {
    if (isRefillQueued) return;
    isRefillQueued = true;
    inTurn(async () => {
      isRefillQueued = false;
      send(await synth.nextBlock());
    }).catch(lose);
  }

  function takeReport({ data }: MessageEvent<Playhead>): void {
    [playhead, reportedMs] = [data, performance.now()];
    onReport?.();
    refill();
  }

  /** After a silence or a compile the last report is old, and a note placed by it would start in the past. */
  async function catchUp(): Promise<void> {
    const isOld = performance.now() - reportedMs > 1000 * FRESH_SHARE * synth.lead();
    if (!speaker || !isOld || synth.voiceCount() > 0) return;
    await new Promise<void>((resolve) => {
      onReport = resolve;
      setTimeout(resolve, REPORT_WAIT_MS);
      send(new Float32Array(), 0);
    });
    reportedMs = performance.now();
    follow();
  }

  async function coverLoad(): Promise<void> {
    if (playhead && !synth.isIdle()) send(await synth.blockToCoverLoad());
  }

  async function load(name: string, source?: string) {
    await coverLoad();
    const refusal = await synth.load(name, source);
    follow();
    return refusal;
  }

  async function prepare([patch]: PackedNote): Promise<void> {
    if (!synth.hasPatch(patch)) await load(patch, sources.get(patch));
  }

  async function prerender(notes: PackedNote[], frames: number): Promise<Float32Array> {
    for (const note of notes) await prepare(note);
    await coverLoad();
    const offline = synth.fork();
    try {
      for (const note of notes) offline.play(...note);
      return await offline.render(frames);
    } finally {
      offline.free();
    }
  }

  if (speaker) speaker.port.onmessage = takeReport;
  return {
    builtInPatches: () => Object.fromEntries(wasm.builtInPatches()),
    /** Without a `source`, compiles the patch already known as `name`, unless that has been done. */
    load: (name: string, source?: string) =>
      inTurn(() =>
        source === undefined && synth.hasPatch(name) ? undefined : load(name, source ?? sources.get(name)),
      ),
    play: (note: PackedNote) =>
      inTurn(async () => {
        await prepare(note);
        await catchUp();
        synth.play(...note);
        if (playhead && sent.isIdle) refill();
      }),
    adjust: (id: number, at: number, controls: Float64Array) => inTurn(() => synth.adjust(id, at, controls)),
    release: (id: number, at: number) => inTurn(() => synth.release(id, at)),
    releaseAll: () => inTurn(() => synth.releaseAll()),
    /** Refills at once, so that the notes that follow are already given the longer lead. */
    expectStall: (seconds: number) =>
      inTurn(async () => {
        synth.expectStall(seconds);
        const samples = playhead && (await synth.nextBlock());
        if (samples && (samples.length > 0 || synth.lead() > LEAD_NEWS * sent.lead)) send(samples);
      }),
    prerender: (notes: PackedNote[], frames: number) => inTurn(() => prerender(notes, frames)),
    render: (frames: number) =>
      inTurn(async () => {
        const samples = await synth.render(frames);
        return transfer(samples, [samples.buffer]);
      }),
  };
}

serve(open);
