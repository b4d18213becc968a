/**
 * Raw pixels go to a worker in a buffer that comes back for the next picture. Touching 8 MB of fresh
 * memory costs more than copying and uploading it together.
 */

/** A smaller buffer is made sooner than a port for its way back. One larger than a 4K frame is not worth keeping. */
const KEPT_BYTES = { least: 1 << 19, most: 4 * 4096 * 2160 };

export interface PooledPixels {
  /** Not an `ImageData`, which is copied even when its buffer is transferred. */
  bytes: Uint8ClampedArray<ArrayBuffer>;
  width: number;
  /** Where the buffer goes back, if it is kept. */
  pool?: MessagePort;
}

let spare: ArrayBuffer | undefined;

/** A copy of `pixels` to transfer, if they are ordinary. */
export function toPooled({ data, width, colorSpace = "srgb" }: ImageData): PooledPixels | undefined {
  if (data.BYTES_PER_ELEMENT !== 1 || colorSpace !== "srgb") return undefined;
  if (data.length < KEPT_BYTES.least || data.length > KEPT_BYTES.most)
    return { bytes: new Uint8ClampedArray(data), width };
  const buffer = spare && spare.byteLength >= data.length ? spare : new ArrayBuffer(data.length);
  const bytes = new Uint8ClampedArray(buffer, 0, data.length);
  spare = undefined;
  bytes.set(data);
  const { port1, port2 } = new MessageChannel();
  port1.onmessage = ({ data: returned }) => {
    spare = returned;
    port1.close();
  };
  return { bytes, width, pool: port2 };
}

export async function withPooled<Answer>(
  { bytes, width, pool }: PooledPixels,
  work: (pixels: ImageData) => Promise<Answer>,
): Promise<Answer> {
  try {
    return await work(new ImageData(bytes, width));
  } finally {
    pool?.postMessage(bytes.buffer, [bytes.buffer]);
  }
}
