//! Steadies one marker's pose over the frames of a video.

use glam::{DMat3, DQuat, DVec3};

use super::Pose;
use crate::markers::Marker;

/// After this long unseen, earlier frames say nothing about the marker.
const FORGET_SECONDS: f64 = 1.0;
/// The pose changes to the other solution once the frames favour that by this logarithm of odds: about
/// 3000 to 1. Evidence for the present one is kept up to the same amount.
const SWITCH_LOG_ODDS: f64 = 8.0;
/// The corner noise assumed until it has been measured, and the least that is believed.
const FIRST_NOISE_PX: f64 = 0.3;
const MIN_NOISE_PX: f64 = 0.1;
/// Each frame's weight in the measured noise.
const NOISE_RATE: f64 = 0.05;
/// How far back a drift is told from noise.
const DRIFT_SECONDS: f64 = 0.3;
/// The time constant of the smoothing, for a marker at rest.
const REST_SECONDS: f64 = 0.5;

/// One tracked marker's memory: which of its two poses is the real one, and that pose smoothed.
#[derive(Clone, Debug, Default)]
pub struct PoseFilter(Option<State>);

#[derive(Clone, Debug)]
struct State {
    seconds: f64,
    smoothed: Pose,
    /// The logarithm of the odds that the solution followed so far is the real one.
    log_odds: f64,
    /// The variance of a corner's coordinate, in square pixels.
    noise: f64,
    turn: Smoother,
    shift: Smoother,
}

impl PoseFilter {
    /// Takes `marker` as seen at `seconds`. Of its two poses, the one that earlier frames bear out becomes
    /// `raw_pose` and the other `alternative_pose`; `pose` becomes the former, smoothed.
    pub fn update(&mut self, marker: &mut Marker, seconds: f64) {
        let (Some(mut raw), Some(mut other)) = (marker.pose, marker.alternative_pose) else { return };
        self.0.take_if(|state| !(0.0..FORGET_SECONDS).contains(&(seconds - state.seconds)));
        let state = self.0.get_or_insert_with(|| State::new(raw, seconds));
        if other.angle_to(&state.smoothed) < raw.angle_to(&state.smoothed) {
            (raw, other) = (other, raw);
        }
        if state.weigh(&raw, &other) < -SWITCH_LOG_ODDS {
            (raw, other) = (other, raw);
            *state = State { log_odds: SWITCH_LOG_ODDS, noise: state.noise, ..State::new(raw, seconds) };
        }
        state.follow(&raw, seconds);
        (marker.pose, marker.raw_pose, marker.alternative_pose) =
            (Some(state.smoothed), Some(raw), Some(other));
    }
}

impl State {
    fn new(pose: Pose, seconds: f64) -> Self {
        let (turn, shift) = Default::default();
        Self { seconds, smoothed: pose, log_odds: 0.0, noise: FIRST_NOISE_PX.powi(2), turn, shift }
    }

    /// Adds one frame's evidence for `followed` against `other`, and returns the total.
    fn weigh(&mut self, followed: &Pose, other: &Pose) -> f64 {
        let [followed, other] = [followed, other].map(|pose| 4.0 * pose.error_px.powi(2));
        // Eight coordinates less six unknowns leave the squared error two degrees of freedom.
        let noise = followed.min(other) / 2.0;
        self.noise += NOISE_RATE * (noise - self.noise);
        let variance = self.noise.max(noise).max(MIN_NOISE_PX.powi(2));
        self.log_odds = (self.log_odds + (other - followed) / (2.0 * variance)).min(SWITCH_LOG_ODDS);
        self.log_odds
    }

    /// Turns are smoothed in the marker's axes and shifts as direction and distance, because these differ
    /// most in noise: a lean is far less sure than a spin, and a distance than a direction.
    fn follow(&mut self, raw: &Pose, seconds: f64) {
        let elapsed = seconds - std::mem::replace(&mut self.seconds, seconds);
        let rotation = DQuat::from_mat3(&self.smoothed.rotation);
        let turn = rotation.inverse() * DQuat::from_mat3(&raw.rotation);
        let turn = self.turn.share_of(if turn.w < 0.0 { -turn } else { turn }.to_scaled_axis(), elapsed);

        let [from, to] = [self.smoothed, *raw]
            .map(|pose| (pose.translation / pose.translation.z).with_z(pose.translation.z));
        let place = from + self.shift.share_of(to - from, elapsed);
        self.smoothed = Pose {
            rotation: DMat3::from_quat((rotation * DQuat::from_scaled_axis(turn)).normalize()),
            translation: place.with_z(1.0) * place.z,
            error_px: raw.error_px,
        };
    }
}

/// Exponential smoothing whose rate adapts, after Trigg and Leach: errors that keep their sign are motion
/// and are followed at once, while errors that cancel are noise. It needs no scale for either.
#[derive(Clone, Debug, Default)]
struct Smoother {
    mean_error: DVec3,
    mean_size: DVec3,
}

impl Smoother {
    /// How much of `error` to make up now.
    fn share_of(&mut self, error: DVec3, elapsed: f64) -> DVec3 {
        let rate = |seconds: f64| 1.0 - (-elapsed / seconds).exp();
        self.mean_error = self.mean_error.lerp(error, rate(DRIFT_SECONDS));
        self.mean_size = self.mean_size.lerp(error.abs(), rate(DRIFT_SECONDS));
        let drift = self.mean_error.abs() / self.mean_size.max(DVec3::splat(f64::MIN_POSITIVE));
        error * (drift * drift * drift).max(DVec3::splat(rate(REST_SECONDS)))
    }
}
