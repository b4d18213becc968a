//! A user's own shader.

use super::prelude::*;
use crate::filters::Wgsl;
use crate::gpu::Error;

shader! {
    Shade = "filters/custom" { source: Image, amount: f32 }
    Pixel = "filters/custom" { amount: f32 }
}

operators! {
    group = "Your own";

    /// Runs your `fn pixel(color: vec4f) -> vec4f` or `fn shade(at: vec2f) -> vec4f`.
    #[operator(opencv = "", reach = if defines(&code, "shade") { WHOLE } else { 0 })]
    fn wgsl(
        image: &Image,
        /// The shader.
        code: Wgsl = "fn pixel(color: vec4f) -> vec4f {\n  return mix(color, color.gbra, params.amount);\n}"
            in Allowed::Wgsl,
        /// What the shader sees as `params.amount`.
        amount: f32 = 1 in Number(0.0, 1.0),
    ) -> Plan {
        let is_shade = defines(&code, "shade");
        if !is_shade && !defines(&code, "pixel") {
            let message = "the code must define fn pixel or fn shade".to_owned();
            return Plan::later(async |_| Err(Error::Shader { line: None, message }.into()));
        }
        let result = if is_shade {
            let shade = Shade { source: image.clone(), amount };
            shade.pass().with_source(code).render(image.size(), Format::Rgba8)
        } else {
            Pixel { amount }.pass().with_source(code).map(image, Format::Rgba8)
        };
        Plan::later(async move |gpu| {
            gpu.check(&result).await?;
            if is_shade {
                // Fusing later operators in would put their helpers' names beside the user's.
                gpu.submit(&[&result])?;
            }
            Ok(result)
        })
    }
}

fn defines(code: &str, function: &str) -> bool {
    let code = code.lines().flat_map(|line| line.split("//").next());
    let words: Vec<&str> = code
        .flat_map(|line| line.split(|c: char| !c.is_alphanumeric() && c != '_'))
        .filter(|word| !word.is_empty())
        .collect();
    words.windows(2).any(|pair| pair == ["fn", function])
}
