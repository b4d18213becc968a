//! Makes a parsed shader fit to be called from the synth's WGSL.

use naga::{Block, Expression, Function, Handle, Module, Span, Statement, Type};

/// Goes before each of the shader's own names, so that its `noise` or `sine` does not meet ours.
const PREFIX: &str = "toy_";

pub(super) fn make_importable(module: &mut Module) {
    // The entry point only calls `main`, which stays.
    module.entry_points.clear();
    module.functions.iter_mut().for_each(|(_, function)| complete_returns(function));
    prefix_names(module);
}

/// GLSL lets a function fall off its end, as a chain of `else if` over a song's notes does. WGSL does not.
fn complete_returns(function: &mut Function) {
    if let Some(result) = &function.result {
        let zero = function.expressions.append(Expression::ZeroValue(result.ty), Span::UNDEFINED);
        return_at_ends(&mut function.body, zero);
    }
}

fn return_at_ends(block: &mut Block, zero: Handle<Expression>) {
    for statement in block.iter_mut() {
        match statement {
            Statement::Return { value } => *value = value.or(Some(zero)),
            Statement::Block(inner) => return_at_ends(inner, zero),
            Statement::If { accept, reject, .. } => {
                [accept, reject].into_iter().for_each(|arm| return_at_ends(arm, zero))
            }
            Statement::Switch { cases, .. } => {
                cases.iter_mut().for_each(|case| return_at_ends(&mut case.body, zero))
            }
            _ => {}
        }
    }
}

fn prefix_names(module: &mut Module) {
    let prefixed = |name: &str| format!("{PREFIX}{name}");
    let names = (module.functions.iter_mut().map(|(_, function)| &mut function.name))
        .chain(module.global_variables.iter_mut().map(|(_, global)| &mut global.name))
        .chain(module.constants.iter_mut().map(|(_, constant)| &mut constant.name));
    names.for_each(|name| *name = name.as_deref().map(prefixed));

    let named_types = module.types.iter().filter_map(|(handle, old)| {
        Some((handle, Type { name: Some(prefixed(old.name.as_deref()?)), inner: old.inner.clone() }))
    });
    for (handle, renamed) in named_types.collect::<Vec<_>>() {
        // Replacing a type with one that the module already has would panic.
        if module.types.get(&renamed).is_none() {
            module.types.replace(handle, renamed);
        }
    }
}
