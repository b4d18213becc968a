//! Shadertoy's sound shaders.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use shaderlens::glsl::to_patch;

use crate::signal::*;

/// The idioms of Shadertoy songs, and names that the synth's own WGSL also uses.
const SONG: &str = "
#define TAU 6.2831853
#define STEP(t) int(mod(floor(t), 3.))
struct Voice { float hz; float level; };
const float scale[3] = float[3](1.0, 1.25, 1.5);
float base = 400.0;
float noise(float x) { return fract(sin(x) * 43758.5453); }
float noise(vec2 p) { return noise(dot(p, vec2(12.9, 78.2))); }
float sine(in float hz, float t) { return sin(TAU * fract(hz * t)); }
void add(inout vec2 buffer, Voice voice, float t) { buffer.x += voice.level * sine(voice.hz, t); }
vec2 mainSound(in int samp, float time) {
    vec2 sound = vec2(0);
    for (int i = 1; i <= 2; i++) add(sound, Voice(base * scale[STEP(time * 4.)] * float(i), .4 / float(i)), time);
    sound.y = samp > 0 ? sine(1000., float(samp) / iSampleRate) + 1e-6 * noise(vec2(time)) : 0.;
    return mat2(1., 0., 0., .5) * sound;
}";

#[test]
fn a_song_plays_its_notes_in_stereo() {
    let mut synth = written(SONG);
    synth.play("test", note(440.0, 1.0)).unwrap();
    for hz in [400.0, 500.0, 600.0] {
        let frames = render(&mut synth, SECOND / 4);
        for (side, hz, level) in [(0, hz, 0.4), (0, 2.0 * hz, 0.2), (1, 1000.0, 0.5)] {
            assert!((amplitude(&channel(&frames, side), hz) - level).abs() < 0.005, "{hz} Hz");
        }
    }
}

#[test]
fn idioms_that_naga_alone_gets_wrong_have_their_glsl_values() {
    for (globals, body) in [
        ("float period = 1. / iSampleRate, a = mix(0., 24000., .5), b;", "return vec2(a * period);"),
        ("const float half_ = mix(0., 1., .5); const vec2 v = vec2(half_) * half_;", "return v;"),
        (
            "int n[] = int[](1, max(2, 4), 9); const float[] w = float[](1., 2.);",
            "return vec2(w[0] / float(n[1]));",
        ),
        (
            "",
            "const int N = 3; float a[N]; float[] b = float[](.75); a[N - 1] = b[0]; return vec2(a[2] / float(N));",
        ),
        ("float f(int i) { if (i > 0) return .25; else if (i < 0) return 1.; }", "return vec2(f(samp));"),
        (
            "#if HW_PERFORMANCE == 1\n#define Q(x) \\\n x /= 4.\n#endif",
            "float x = 1e0; Q(x); return vec2(x);",
        ),
        ("uint u = 0xffffffffU; // ♪", "u >>= 30u; u ^= 2u; return vec2(u != 1u || samp <= 0 ? 0. : .25);"),
    ] {
        let mut synth = written(&format!("{globals}\nvec2 mainSound(int samp, float time) {{ {body} }}"));
        synth.play("test", note(440.0, 1.0)).unwrap();
        assert!((left(&mut synth, 500)[499] - 0.25).abs() < 1e-6, "{globals} {body}");
    }
}

#[test]
fn endless_macros_and_brackets_are_refused() {
    let doubling: String = (0..40).map(|n| format!("#define M{n} M{0} M{0}\n", n + 1)).collect();
    for shader in [doubling + "M0", "(".repeat(100_000)] {
        assert!(to_patch(&shader).unwrap_err().message.contains("brackets deep"));
    }
}

#[test]
fn the_older_signature_without_a_sample_index_plays() {
    let mut synth = written("vec2 mainSound(float time) { return vec2(sin(6.2831853 * 440.0 * time)); }");
    synth.play("test", note(100.0, 0.5)).unwrap();
    assert!((amplitude(&left(&mut synth, SECOND / 4), 440.0) - 0.5).abs() < 0.005);
}

#[test]
fn errors_give_the_line_of_the_pasted_text() {
    for (fault, line) in
        [("return vec2(tiem);", 3), ("float x = ;", 3), ("\nreturn texture(iChannel0, vec2(0)).xy;", 4)]
    {
        let error = to_patch(&format!("// A song.\nvec2 mainSound(int samp, float time) {{\n{fault}\n}}"))
            .unwrap_err();
        assert_eq!(error.line, Some(line), "{error}");
    }
}

#[test]
fn a_shader_without_main_sound_is_told_so() {
    assert!(to_patch("float other() { return 1.0; }").unwrap_err().message.contains("mainSound"));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_damaged_song_is_translated_or_refused_within_its_lines(at in 0..SONG.len(), cut in 0..20usize, junk in r"\PC{0,3}") {
        let damaged = format!("{}{junk}{}", &SONG[..at], &SONG[SONG.len().min(at + cut)..]);
        if let Err(error) = to_patch(&damaged) {
            prop_assert!(error.line.is_none_or(|line| line as usize <= damaged.lines().count() + 1));
        }
    }
}
