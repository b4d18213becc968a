//! The fragment passes and their twin on the CPU.

use super::*;
use crate::frame::Plane;
use crate::gpu::Gpu;

#[test]
fn the_shaders_and_the_cpu_make_the_same_maps() {
    // Its sides are no multiples of a cell at any scale.
    let photo = image::open("www/page/assets/sample.jpg").unwrap().crop_imm(3, 5, 701, 603).into_luma8();
    let plane = Plane { width: 701, height: 603, levels: photo.into_raw() };
    let gpu = crate::block_on(Gpu::new()).unwrap();
    let maps = |gpu| crate::block_on(Maps::of(&Frame::of_luma(gpu, plane.clone()), 0)).unwrap().0;
    let (shaded, twin) = (maps(Some(&gpu)), maps(None));
    assert_eq!((shaded.len(), twin.len()), (5, 5));
    for (shaded, twin) in shaded.iter().zip(&twin) {
        let [shaded, twin] = [shaded, twin].map(|map| map.cells.as_flattened().as_flattened());
        assert_eq!(shaded.len(), twin.len());
        // Rounding differs, by at most an eighth in the log odds.
        assert!(shaded.iter().zip(twin).all(|(a, b)| a.abs_diff(*b) <= 2));
    }
    assert!(twin.iter().flat_map(|map| &map.cells).any(|cell| cell[0][map::BARS] > 0));
}
