const asked = new URLSearchParams(location.search).get("backend");

/** `?backend=webgl2` and the like, for finding out which back end a bug is in. */
export const BACKEND = (["webgpu", "webgl2", "cpu"] as const).find((name) => name === asked) ?? "auto";

/** The same, for what cannot run on the CPU. */
export const GPU_BACKEND = BACKEND === "cpu" ? "auto" : BACKEND;
