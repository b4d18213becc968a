/** A phone's cameras, wake lock and visibility, for `openPage`'s `mock`. Tests steer it through `phone`. */

/**
 * @typedef {object} MockCamera
 * @property {string} deviceId
 * @property {"user" | "environment"} facing
 * @property {object} capabilities what an open track reports
 *
 * @typedef {object} Phone
 * @property {MockCamera[]} cameras `facingMode` opens the first that fits
 * @property {MediaStreamTrack[]} tracks every track that was opened
 * @property {object[]} applied every advanced constraint that was applied
 * @property {number} wakeLocks how many are held
 * @property {string[]} refusals the next requests fail with errors of these names
 * @property {Promise<unknown>} [answered] requests wait for it, as for the user's permission
 * @property {() => (string | undefined)[]} live the ids of the cameras that are on
 * @property {(hidden: boolean) => void} hide
 * @property {() => void} unplug ends the newest track, as the system does
 * @property {(condition: () => unknown) => Promise<void>} until
 */

export function mockPhone() {
  /** @type {Phone} */
  const phone = {
    cameras: [{ deviceId: "main", facing: "environment", capabilities: {} }],
    tracks: [],
    applied: [],
    wakeLocks: 0,
    refusals: [],
    live: () =>
      phone.tracks
        .filter((track) => track.readyState === "live")
        .map((track) => track.getSettings().deviceId),
    hide(hidden) {
      Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
      document.dispatchEvent(new Event("visibilitychange"));
    },
    unplug() {
      phone.tracks.at(-1)?.stop();
      phone.tracks.at(-1)?.dispatchEvent(new Event("ended"));
    },
    async until(condition) {
      const deadline = performance.now() + 30_000;
      while (!condition()) {
        if (performance.now() > deadline) throw new Error(`Timed out waiting for ${condition}`);
        await new Promise((resolve) => setTimeout(resolve, 10));
      }
    },
  };
  const getRealMedia = navigator.mediaDevices.getUserMedia.bind(navigator.mediaDevices);

  /** @param {{ video: { deviceId?: { exact: string }, facingMode?: string } }} constraints */
  async function getUserMedia({ video }) {
    await phone.answered;
    const refusal = phone.refusals.shift() ?? (phone.live().length > 0 ? "NotReadableError" : undefined);
    if (refusal) throw new DOMException("The browser's own words.", refusal);
    const camera = phone.cameras.find(({ deviceId, facing }) =>
      video.deviceId ? deviceId === video.deviceId.exact : facing === video.facingMode,
    );
    if (!camera) throw new DOMException("", "OverconstrainedError");
    const stream = await getRealMedia({ video: true });
    const track = Object.assign(/** @type {MediaStreamTrack} */ (stream.getVideoTracks()[0]), {
      getCapabilities: () => camera.capabilities,
      getSettings: () => ({ deviceId: camera.deviceId, facingMode: camera.facing }),
      applyConstraints: async (/** @type {MediaTrackConstraints} */ { advanced = [] }) => {
        phone.applied.push(...advanced);
      },
    });
    phone.tracks.push(track);
    return { getVideoTracks: () => [track] };
  }

  const enumerateDevices = async () =>
    phone.cameras.map(({ deviceId, facing }, index) => ({
      kind: "videoinput",
      deviceId,
      label: `カメラ ${index}`,
      getCapabilities: () => ({ facingMode: [facing] }),
    }));
  Object.assign(navigator.mediaDevices, { getUserMedia, enumerateDevices });
  Object.assign(navigator.wakeLock, {
    async request() {
      phone.wakeLocks++;
      return { release: async () => phone.wakeLocks-- };
    },
  });
  Object.assign(window, { phone });
}
