/** Collects the samples that the worklet has played. */
import type { ToWorklet } from "./messages.js";

/** A recording ends by itself after this long, at 115 MB for 48 kHz. */
export const MAX_RECORDING_SECONDS = 300;

export interface Recording {
  /** Left and right samples in turn, once the recording has ended. */
  readonly samples: Promise<Float32Array<ArrayBuffer>>;
  /** Ends the recording, and returns `samples`. */
  stop(): Promise<Float32Array<ArrayBuffer>>;
}

export function record({ port, context }: AudioWorkletNode): Recording {
  const { port1, port2 } = new MessageChannel();
  port.postMessage(
    { recorder: port2, frames: MAX_RECORDING_SECONDS * context.sampleRate } satisfies ToWorklet,
    [port2],
  );
  const chunks: Float32Array<ArrayBuffer>[] = [];
  const ended = new Promise<void>((resolve) => {
    port1.onmessage = ({ data }) => (data ? chunks.push(data) : resolve());
    // A closed context takes the worklet with it: keep what has arrived.
    context.addEventListener("statechange", () => context.state === "closed" && resolve());
  });
  const samples = ended.then(async () => {
    port1.close();
    return new Float32Array(await new Blob(chunks.splice(0)).arrayBuffer());
  });
  return {
    samples,
    stop() {
      port1.postMessage("stop");
      return samples;
    },
  };
}
