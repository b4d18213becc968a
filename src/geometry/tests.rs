//! Laws that hold for any convex outline and any linear problem.

use glam::{Vec2, Vec4};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::{BlurredEdge, Homography, NormalEquations, Quad};

/// A square of 200 pixels, bent and turned, within `reach_px` of the origin.
fn convex_quad(reach_px: f32) -> impl Strategy<Value = Quad> {
    let point = |reach: f32| [-reach..reach, -reach..reach].prop_map(Vec2::from);
    (prop::array::uniform4(point(40.0)), 0.0..7.0_f32, point(reach_px)).prop_map(|(bends, angle, shift)| {
        let square = Quad::rectangle(Vec2::splat(-100.0), Vec2::splat(100.0));
        Quad(std::array::from_fn(|i| Vec2::from_angle(angle).rotate(square.0[i] + bends[i]) + shift))
    })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_homography_takes_corners_to_corners_and_back(from in convex_quad(100.0), to in convex_quad(4000.0)) {
        let forth = Homography::between(&from, &to).unwrap();
        for (a, b) in from.0.into_iter().zip(to.0) {
            prop_assert!(forth.apply(a).distance(b) < 0.5);
            prop_assert!(forth.inverse().unwrap().apply(b).distance(a) < 0.5);
        }
        prop_assert!(to.contains(forth.apply(from.center())));
    }

    #[test]
    fn a_quad_on_one_line_has_no_homography(along in prop::array::uniform4(-500..500_i16)) {
        let line = Quad(along.map(|step| Vec2::new(2.0, 1.0) * f32::from(step)));
        prop_assert_eq!(Homography::from_rectangle(Vec2::ONE, &line), None);
    }

    #[test]
    fn the_shared_area_is_that_of_the_points_in_both(a in convex_quad(150.0), b in convex_quad(150.0)) {
        const STEP_PX: f32 = 4.0;
        let points = (-90..90).flat_map(|y| (-90..90).map(move |x| STEP_PX * Vec2::new(x as f32, y as f32)));
        let counted = points.filter(|&p| a.contains(p) && b.contains(p)).count() as f32 * STEP_PX * STEP_PX;
        let mirrored = Quad([a.0[3], a.0[2], a.0[1], a.0[0]]);
        for shared in [a.shared_area(&b), b.shared_area(&a), mirrored.shared_area(&b)] {
            prop_assert!((shared - counted).abs() < 0.01 * a.area(), "{shared} against {counted}");
        }
    }

    #[test]
    fn a_blurred_edge_has_the_derivatives_that_it_states(distance in -4.0..4.0_f32, blur in 0.5..2.0_f32) {
        const STEP: f32 = 0.01;
        let at = |farther: f32, wider: f32| BlurredEdge::at(Vec4::splat(distance + farther), blur + wider);
        for (stated, change) in [
            (at(0.0, 0.0).slope(), at(STEP, 0.0).level() - at(-STEP, 0.0).level()),
            (at(0.0, 0.0).curvature(), at(STEP, 0.0).slope() - at(-STEP, 0.0).slope()),
            (at(0.0, 0.0).by_blur(), at(0.0, STEP).level() - at(0.0, -STEP).level()),
        ] {
            prop_assert!(stated.abs_diff_eq(change / (2.0 * STEP), 2e-3));
        }
    }

    #[test]
    fn least_squares_finds_the_parabola_that_points_lie_on(truth in prop::array::uniform3(-9.0..9.0_f64)) {
        let mut equations = NormalEquations::new();
        for x in (-4..5).map(f64::from) {
            equations.add([1.0, x, x * x], truth[0] + truth[1] * x + truth[2] * x * x);
        }
        let found = equations.solve(3).unwrap();
        prop_assert!(found.iter().zip(truth).all(|(a, b)| (a - b).abs() < 1e-9));
        // The best straight line takes in the square term's mean over these points, 20/3.
        let line = [truth[0] + truth[2] * 20.0 / 3.0, truth[1], 0.0];
        prop_assert!(equations.solve(2).unwrap().iter().zip(line).all(|(a, b)| (a - b).abs() < 1e-9));
    }
}
