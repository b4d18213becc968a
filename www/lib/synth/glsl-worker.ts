/** Runs the GLSL compiler, which is downloaded only when a Shadertoy shader is loaded. */
import load, { glslToPatch } from "../wasm/glsl.js";
import { serve } from "../worker/serve.js";

export type GlslWorker = Awaited<ReturnType<typeof open>>;

async function open() {
  await load();
  return { glslToPatch };
}

serve(open);
