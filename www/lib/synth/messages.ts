/** What the worker, the worklet and the node tell each other. Only types: the worklet imports nothing. */

/** From the worker to the worklet: left and right samples in turn, for the context's frames from `start`. */
export interface Block {
  start: number;
  samples: Float32Array;
  /** Seconds that the worker aims to stay ahead. */
  lead: number;
  voices: number;
}

/** From the worklet to the worker. */
export interface Playhead {
  frame: number;
  underruns: number;
}

/** From the worklet to the node. */
export interface Status {
  lead: number;
  voices: number;
  underruns: number;
  isStarving: boolean;
}

export type ToWorklet = { worker: MessagePort } | { recorder: MessagePort; frames: number } | { close: true };
