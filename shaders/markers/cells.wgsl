// Samples the centre of each cell and of the quiet zone around them, for markers of 6, 7, 8 and 9 cells
// across: one in each channel, from `first_grid` to `last_grid`. Otsu's threshold becomes 1/2, and the
// classes lie 1/4 apart.

fn shade(at: vec2f) -> vec4f {
    let tile = floor(at / CELLS);
    let cell = at - tile * CELLS - 1.0;
    var levels = vec4f(0.0);
    // Tested at the end, since a software GPU runs one more round of a `for`.
    var grid = params.first_grid;
    loop {
        let across = f32(COARSEST + grid);
        let in_tile = clamp(cell, vec2f(-QUIET_CELLS), vec2f(across + QUIET_CELLS)) / across * (TILE - 2.0 * MARGIN) + MARGIN;
        levels += tiles_sample(tile * TILE + in_tile).r * vec4f(vec4u(grid) == vec4u(0u, 1u, 2u, 3u));
        grid++;
        if grid > params.last_grid {
            break;
        }
    }
    let classes = otsu_at(vec2i(tile));
    return 0.5 + 0.25 * (levels - classes.r) / max(classes.g, 1.0 / 255.0);
}
