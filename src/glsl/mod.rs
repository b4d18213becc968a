//! Translates a Shadertoy sound shader from GLSL to a synth patch in WGSL.
//!
//! naga does the translating. Before it, [`rewrite`] respells what Shadertoy's compilers take and naga
//! does not; after it, [`link`] makes the result fit beside the synth's own WGSL.

mod link;
mod rewrite;
mod tokens;

use naga::back::wgsl::{self, WriterFlags};
use naga::front::glsl::Frontend;
use naga::valid::{Capabilities, ValidationFlags, Validator};
use naga::{ShaderStage, Span};
use rewrite::Constants;
use tokens::Token;

/// Why a shader could not be translated.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    /// The line of the shader, from 1, where the compiler could tell.
    pub line: Option<u32>,
    /// The compiler's words.
    pub message: String,
}

/// What Shadertoy declares, and the variables through which [`VOICE`] calls the shader.
const GLOBALS: &str =
    "float iSampleRate; const vec4 iDate = vec4(0.0); int synthSample; float synthTime; vec2 synthSound;";

/// Shadertoy clips its output, and some songs rely on that.
const VOICE: &str = "
fn voice(v: Voice) -> vec2f {
    toy_iSampleRate = v.sample_rate;
    toy_synthSample = i32(v.sample);
    toy_synthTime = v.time;
    toy_main();
    return clamp(toy_synthSound, vec2f(-1.0), vec2f(1.0));
}
";

/// The WGSL of a patch that plays `glsl`, which defines `vec2 mainSound(int samp, float time)` or
/// the older `vec2 mainSound(float time)`.
pub fn to_patch(glsl: &str) -> Result<String, Error> {
    let tokens = rewrite::size_arrays(&tokens::preprocess(glsl)?);
    let call = call_to_main_sound(&tokens)?;
    // Constants are the faster, above all as tables, but naga cannot evaluate every function for them.
    let wgsl = translate(&tokens, call, Constants::Keep).or_else(|first| {
        let further = |second: Error| if second.line > first.line { second } else { first };
        translate(&tokens, call, Constants::Demote).map_err(further)
    })?;
    Ok(wgsl + VOICE)
}

fn call_to_main_sound(tokens: &[Token]) -> Result<&'static str, Error> {
    let name = tokens.windows(2).position(|pair| pair[0].text == "mainSound" && pair[1].text == "(");
    let name =
        name.ok_or_else(|| Error { line: None, message: "the shader has no mainSound function".into() })?;
    Ok(match tokens::list_after(&tokens[name + 1..]).len() {
        1 => "mainSound(synthTime)",
        _ => "mainSound(synthSample, synthTime)",
    })
}

fn translate(tokens: &[Token], call: &str, constants: Constants) -> Result<String, Error> {
    let (tokens, initializers) = rewrite::move_initializers(tokens, constants);
    // With a line of its own for each token, naga's line numbers lead back to the shader's.
    let body: String = tokens.iter().flat_map(|token| [&token.text, "\n"]).collect();
    let program = format!("{GLOBALS}\n{body}void main() {{ {initializers} synthSound = {call}; }}");
    let failure = |span: Option<Span>, message: String| {
        let index = span.and_then(|span| span.location(&program).line_number.checked_sub(2));
        Error { line: index.and_then(|index| tokens.get(index as usize)).map(|token| token.line), message }
    };

    let mut module =
        Frontend::default().parse(&ShaderStage::Fragment.into(), &program).map_err(|errors| {
            let first = errors.errors.first();
            failure(
                first.map(|error| error.meta),
                first.map(|error| error.kind.to_string()).unwrap_or_default(),
            )
        })?;
    link::make_importable(&mut module);
    let info = Validator::new(ValidationFlags::all(), Capabilities::default()).validate(&module).map_err(
        |error| failure(error.spans().last().map(|(span, _)| *span), root_cause(error.as_inner())),
    )?;
    wgsl::write_string(&module, &info, WriterFlags::empty()).map_err(|error| failure(None, error.to_string()))
}

fn root_cause(error: &dyn std::error::Error) -> String {
    error.source().map_or_else(|| error.to_string(), root_cause)
}
