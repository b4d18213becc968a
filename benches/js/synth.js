/**
 * `node benches/js/synth.js BACKEND RUNS SOAK_SECONDS VIDEO`: the synth in Chromium, beside Web Audio's own
 * oscillators and a plain loop.
 */
import { launchChromium, serveSite } from "../../tests/browser/site.js";

const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];
const medianOf = (records, key) => median(records.map((record) => record[key]));
const inMs = (seconds) => `${Math.round(1000 * seconds)} ms`;
const rounded = (value) => Number(value.toPrecision(3));

/** Runs in the page: 64 notes of `pad`, and the same 4096 partials as OscillatorNodes. */
async function timeVoices({ backend, seconds, runs }) {
  const { OfflineSynth } = await import("shaderlens/synth");
  const [sampleRate, gain] = [48000, 1 / 64];
  const pitches = Array.from({ length: 64 }, (_, voice) => 110 + 12.5 * voice);

  async function withShaders() {
    const synth = await OfflineSynth.create({ backend, sampleRate });
    for (const frequency of pitches) await synth.play({ patch: "pad", frequency, gain });
    const start = performance.now();
    const samples = await synth.render(seconds);
    const ms = performance.now() - start;
    synth.close();
    return { ms, left: samples.filter((_, i) => i % 2 === 0) };
  }

  // Each partial's level is in its wave, which spares Web Audio 4096 GainNodes. It has no envelope.
  async function withOscillators() {
    const context = new OfflineAudioContext(2, seconds * sampleRate, sampleRate);
    const stereo = new ChannelMergerNode(context, { numberOfInputs: 2 });
    stereo.connect(context.destination);
    for (let k = 0; k < 64; k++) {
      const level = gain * 0.2 * 0.7 ** (k >> 2);
      const headStart = (2 * Math.PI * k * k * 23) / 64;
      const [real, imag] = [Math.sin, Math.cos].map((part) => [0, level * part(headStart)]);
      const periodicWave = new PeriodicWave(context, { real, imag, disableNormalization: true });
      const ratio = (1 + (k >> 2)) * (1 + (((k * 37) % 64) - 31.5) / 4096);
      for (const pitch of pitches) {
        const oscillator = new OscillatorNode(context, { periodicWave, frequency: pitch * ratio });
        oscillator.connect(stereo, 0, (k >> 1) & 1);
        oscillator.start();
      }
    }
    const start = performance.now();
    const buffer = await context.startRendering();
    return { ms: performance.now() - start, left: buffer.getChannelData(0) };
  }

  const results = [];
  for (let run = 0; run < runs; run++) {
    const [ours, theirs] = [await withShaders(), await withOscillators()];
    const afterAttack = 0.3 * sampleRate;
    const energy = (sample) =>
      ours.left.reduce((sum, _, i) => sum + (i < afterAttack ? 0 : sample(i) ** 2), 0);
    const matchDb =
      10 * Math.log10(energy((i) => ours.left[i]) / energy((i) => ours.left[i] - theirs.left[i]));
    results.push({ oursMs: ours.ms, theirsMs: theirs.ms, matchDb });
  }
  return results;
}

/** Runs in the page: Konrad's two sounds and three block sizes, as the mean of his 100 runs. */
async function timeBlocks({ backend }) {
  const { OfflineSynth } = await import("shaderlens/synth");
  const [sampleRate, runs] = [44100, 100];
  const meanMs = async (work) => {
    await work(0);
    const start = performance.now();
    for (let run = 0; run < runs; run++) await work(run);
    return (performance.now() - start) / runs;
  };
  const rows = [];
  for (const [sound, harmonics] of Object.entries({ sine: [1], "square of 4 sines": [1, 3, 5, 7] })) {
    const synth = await OfflineSynth.create({ backend, sampleRate });
    const sum = harmonics.map((n) => `sine(partial(${n}.0)) / ${n}.0`).join(" + ");
    await synth.load(sound, `fn voice(v: Voice) -> vec2f { return vec2f(${sum}); }`);
    await synth.play({ patch: sound });
    for (const frames of [4096, 8192, 16384]) {
      const block = new Float32Array(frames);
      const loop = (run) => {
        for (let i = 0; i < frames; i++) {
          const angle = (2 * Math.PI * 440 * (run * frames + i)) / sampleRate;
          let sample = 0;
          for (const n of harmonics) sample += Math.sin(n * angle) / n;
          block[i] = sample;
        }
      };
      const shaderMs = await meanMs(() => synth.render(frames / sampleRate));
      rows.push({
        sound,
        frames,
        shaderMs,
        loopMs: await meanMs(loop),
      });
    }
    synth.close();
  }
  return rows;
}

/** Runs in the page. */
async function openLiveSynth({ backend }) {
  const { Synth } = await import("shaderlens/synth");
  const context = new AudioContext({ sampleRate: 48000 });
  const synth = await Synth.create(context, { backend });
  synth.connect(context.destination);
  return synth;
}

/** Runs in the page: from calling `play` to the note's first sample at the node's output. */
async function timeKeys(synth) {
  const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
  const { context } = synth;
  await synth.load("blip", "// envelope release_ms=1\nfn voice(v: Voice) -> vec2f { return vec2f(1.0); }");
  await sleep(1000);
  const recording = synth.record();
  // A note at a known time, on the right, ties the recording to the context's clock.
  const reference = synth.nextTime + 0.1;
  synth.play({ patch: "blip", pan: 1, when: reference });
  await sleep(500);
  const presses = [];
  for (let key = 0; key < 40; key++) {
    presses.push({ time: context.currentTime, lead: synth.lead });
    synth.play({ patch: "blip", pan: -1, duration: 0.01 });
    await sleep(137);
  }
  await sleep(1000 * synth.lead);
  const samples = await recording.stop();
  const onsets = (side) =>
    [...samples.keys()]
      .filter((i) => i % 2 === side && samples[i] > 0 && samples[i - 2] === 0)
      .map((i) => i >> 1);
  const [referenceFrame] = onsets(1);
  const times = onsets(0).map((frame) => reference + (frame - referenceFrame) / context.sampleRate);
  return {
    delays: presses.map(({ time }) => times.find((onset) => onset >= time) - time),
    leads: presses.map(({ lead }) => lead),
    deviceS: context.baseLatency + context.outputLatency,
    underruns: synth.underruns,
  };
}

/** Runs in the page: eight notes on eight patches, bent at every frame of a scanner on the same GPU. */
async function playWhileScanning(synth, { backend, soakSeconds }) {
  const { Lens } = await import("shaderlens");
  const patches = ["sine", "square", "saw", "triangle", "fm", "am", "wavetable", "pad"];
  for (const patch of patches) await synth.load(patch);
  const lens = await Lens.create({ backend, barcodes: true, markers: true });
  lens.skipFrameWhen = () => synth.isStarving;
  lens.addEventListener("frame", ({ detail }) => synth.expectFrames(detail.timing));
  const firstFrame = new Promise((resolve) => lens.addEventListener("frame", resolve));
  await lens.start(document.body.appendChild(document.createElement("video")));
  await firstFrame;

  const pitchOf = (voice) => 220 * (1 + voice / 4);
  const notes = patches.map((patch, voice) => synth.play({ patch, frequency: pitchOf(voice), gain: 0.1 }));
  const frames = [];
  lens.addEventListener("frame", ({ detail }) => {
    frames.push({ lead: synth.lead, voices: synth.voices, codes: detail.barcodes.length });
    const bend = 1 + 0.01 * Math.sin(frames.length);
    for (const [voice, note] of notes.entries()) note.set({ frequency: pitchOf(voice) * bend });
  });
  await new Promise((resolve) => setTimeout(resolve, 1000 * soakSeconds));
  lens.close();
  return { frames, underruns: synth.underruns };
}

/** Each gives rows of `{ job, input, who, ms, note }`. */
const BENCHMARKS = {
  async voices(page, settings) {
    const runs = await page.evaluate(timeVoices, { ...settings, seconds: 1 });
    const row = { job: "64 voices of 64 partials", input: "1 s at 48 kHz" };
    const note = `the two outputs match to ${Math.round(medianOf(runs, "matchDb"))} dB`;
    return [
      { ...row, who: "shaderlens", ms: medianOf(runs, "oursMs"), note },
      { ...row, who: "OscillatorNodes", ms: medianOf(runs, "theirsMs") },
    ];
  },

  async blocks(page, settings) {
    return (await page.evaluate(timeBlocks, settings)).flatMap(({ sound, frames, shaderMs, loopMs }) => [
      { job: sound, input: `${frames} samples`, who: "shaderlens", ms: shaderMs },
      { job: sound, input: `${frames} samples`, who: "Math.sin loop", ms: loopMs },
    ]);
  },

  async latency(page, settings) {
    const synth = await page.evaluateHandle(openLiveSynth, settings);
    const { delays, leads, deviceS, underruns } = await synth.evaluate(timeKeys);
    const row = { input: "idle GPU", who: "shaderlens" };
    const note = `worst ${inMs(Math.max(...delays))}; the audio device adds ${inMs(deviceS)}`;
    return [
      { job: "key to sound", ...row, ms: 1000 * median(delays), note },
      { job: "audio lead", ...row, ms: 1000 * median(leads), note: `${underruns} underruns` },
    ];
  },

  async soak(page, settings) {
    const synth = await page.evaluateHandle(openLiveSynth, settings);
    const { frames, underruns } = await synth.evaluate(playWhileScanning, settings);
    const seconds = settings.soakSeconds;
    const note =
      `${underruns} underruns in ${seconds} s of ${medianOf(frames, "voices")} voices, ` +
      `reading ${medianOf(frames, "codes")} codes at ${rounded(frames.length / seconds)} fps`;
    return [
      {
        job: "audio lead",
        input: "scanning 1920x1080",
        who: "shaderlens",
        ms: 1000 * medianOf(frames, "lead"),
        note,
      },
    ];
  },
};

const [backend, runs, soakSeconds, video] = process.argv.slice(2);
const settings = { backend, runs: Number(runs), soakSeconds: Number(soakSeconds) };
const [site, browser] = [await serveSite(), await launchChromium(video)];
try {
  for (const benchmark of Object.values(BENCHMARKS)) {
    const page = await browser.newPage();
    await page.goto(`${site.origin}/blank.html`);
    for (const row of await benchmark(page, settings)) console.log(JSON.stringify(row));
    await page.close();
  }
} finally {
  await browser.close();
  site.close();
}
