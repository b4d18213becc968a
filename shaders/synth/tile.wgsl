// A tick of 128 frames is drawn as 8 x 8 texels of two stereo frames each. Squares fill a GPU's
// 2 x 2 fragment groups, and every fragment of a group then takes the same path through a patch.
const SYNTH_TILE = 8;
const SYNTH_TICK_FRAMES = 128.0;
