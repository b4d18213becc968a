//! Translates a Shadertoy sound shader from GLSL to a synth patch in WGSL.

use naga::back::wgsl::{self, WriterFlags};
use naga::front::glsl::Frontend;
use naga::valid::{Capabilities, ValidationFlags, Validator};
use naga::{Module, ShaderStage, Span, Type};

/// Why a shader could not be translated.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    /// The line of the shader, from 1, unless the fault is something that it lacks.
    pub line: Option<u32>,
    /// The compiler's words.
    pub message: String,
}

/// What Shadertoy declares, and new names for words that only desktop GLSL reserves.
const HEADER: &str = "#version 450
#define buffer buffer_word
#define shared shared_word
#define sample sample_word
float iSampleRate;
const vec4 iDate = vec4(0.0);
int synthSample;
float synthTime;
vec2 synthSound;
";

/// Today's `mainSound`, then the one that older shaders have.
const CALLS: [&str; 2] = ["mainSound(synthSample, synthTime)", "mainSound(synthTime)"];

/// Goes before each of the shader's own names, so that its `noise` or `sine` does not meet ours.
const PREFIX: &str = "toy_";

/// Shadertoy clips its output, and some songs rely on that.
const VOICE: &str = "
fn voice(v: Voice) -> vec2f {
    toy_iSampleRate = v.sample_rate;
    toy_synthSample = i32(v.sample);
    toy_synthTime = v.time;
    toy_entry();
    return clamp(toy_synthSound, vec2f(-1.0), vec2f(1.0));
}
";

/// The WGSL of a patch that plays `glsl`, which defines `vec2 mainSound(int samp, float time)` or
/// `vec2 mainSound(float time)`.
pub fn to_patch(glsl: &str) -> Result<String, Error> {
    let [current, older] =
        CALLS.map(|call| format!("{HEADER}{glsl}\nvoid main() {{ synthSound = {call}; }}\n"));
    let wgsl = translate(&current, glsl).or_else(|error| match error.line {
        // The fault lies in our call.
        None => translate(&older, glsl),
        Some(_) => Err(error),
    })?;
    Ok(wgsl + VOICE)
}

fn translate(program: &str, glsl: &str) -> Result<String, Error> {
    let failure = |span: Option<Span>, message: String| Error { line: line_in(glsl, span), message };
    let mut module = Frontend::default().parse(&ShaderStage::Fragment.into(), program).map_err(|errors| {
        let first = errors.errors.first();
        failure(first.map(|error| error.meta), first.map(|error| error.kind.to_string()).unwrap_or_default())
    })?;
    make_importable(&mut module);
    let info = Validator::new(ValidationFlags::all(), Capabilities::default()).validate(&module).map_err(
        |error| failure(error.spans().last().map(|(span, _)| *span), root_cause(error.as_inner())),
    )?;
    wgsl::write_string(&module, &info, WriterFlags::empty()).map_err(|error| failure(None, error.to_string()))
}

/// Turns the entry point, which also initializes globals, into a plain function, and prefixes every name.
fn make_importable(module: &mut Module) {
    for entry in std::mem::take(&mut module.entry_points) {
        let function = naga::Function { name: Some("entry".into()), ..entry.function };
        module.functions.append(function, Span::UNDEFINED);
    }
    let prefixed = |name: &str| format!("{PREFIX}{name}");
    let names = (module.functions.iter_mut().map(|(_, function)| &mut function.name))
        .chain(module.global_variables.iter_mut().map(|(_, global)| &mut global.name))
        .chain(module.constants.iter_mut().map(|(_, constant)| &mut constant.name));
    names.for_each(|name| *name = name.as_deref().map(prefixed));

    let named_types = module.types.iter().filter_map(|(handle, old)| {
        Some((handle, Type { name: Some(prefixed(old.name.as_deref()?)), inner: old.inner.clone() }))
    });
    for (handle, renamed) in named_types.collect::<Vec<_>>() {
        if module.types.get(&renamed).is_none() {
            module.types.replace(handle, renamed);
        }
    }
}

/// The line of `glsl` on which `span` starts, unless it lies in what we added.
fn line_in(glsl: &str, span: Option<Span>) -> Option<u32> {
    let before = glsl.as_bytes().get(..span?.to_range()?.start.checked_sub(HEADER.len())?)?;
    Some(1 + before.iter().filter(|&&byte| byte == b'\n').count() as u32)
}

fn root_cause(error: &dyn std::error::Error) -> String {
    error.source().map_or_else(|| error.to_string(), root_cause)
}
