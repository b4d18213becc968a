/** WAV files, made without copying the samples. */

const IEEE_FLOAT = 3;
const CHANNELS = 2;
const SAMPLE_BYTES = Float32Array.BYTES_PER_ELEMENT;
const FRAME_BYTES = CHANNELS * SAMPLE_BYTES;

/** A stereo 32-bit float WAV file of `samples`, which are left and right in turn. */
export function encodeWav(samples: Float32Array<ArrayBuffer>, sampleRate: number): Blob {
  const format = chunk("fmt ", [
    Uint16Array.of(IEEE_FLOAT, CHANNELS),
    Uint32Array.of(sampleRate, sampleRate * FRAME_BYTES),
    Uint16Array.of(FRAME_BYTES, 8 * SAMPLE_BYTES, 0),
  ]);
  const length = chunk("fact", [Uint32Array.of(samples.length / CHANNELS)]);
  return new Blob([chunk("RIFF", ["WAVE", format, length, chunk("data", [samples])])], { type: "audio/wav" });
}

function chunk(name: string, parts: BlobPart[]): Blob {
  const body = new Blob(parts);
  return new Blob([name, Uint32Array.of(body.size), body]);
}
