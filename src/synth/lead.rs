//! How far ahead of the loudspeaker to render: far enough to outlast the device's stalls, and no more,
//! since the lead is also the delay from a key to its sound.

/// The least lead. It covers a 10 ms audio callback, a block and a quick GPU round trip.
const MIN_LEAD_S: f64 = 0.032;

/// The most lead. Nothing can be played this late, but a scanner on a software GPU does stall for seconds.
const MAX_LEAD_S: f64 = 3.0;

/// The lead is this many times the longest recent wait for a block,
const WAIT_HEADROOM: f64 = 1.5;

/// plus this many times the longest recent job of another user of the GPU, which a block can queue behind.
const STALL_HEADROOM: f64 = 1.25;

/// A wait counts half as much after this much sound; silence tests nothing, so it does not count. One
/// hiccup is soon forgiven, but each underrun doubles the time, up to the second figure.
const WAIT_HALF_LIFE_S: (f64, f64) = (2.0, 32.0);

/// An underrun's doubling wears off in this much sound.
const UNDERRUN_HALF_LIFE_S: f64 = 120.0;

/// Other users report every job, whether there is sound or not.
const STALL_HALF_LIFE_S: f64 = 5.0;

pub(super) struct Lead {
    least_s: f64,
    wait_s: f64,
    wait_half_life_s: f64,
    stall_s: f64,
}

impl Lead {
    /// `callback_s` is how much sound the audio device takes at a time.
    pub fn new(callback_s: f64) -> Self {
        let least_s = MIN_LEAD_S.max(2.0 * callback_s);
        Self { least_s, wait_s: 0.0, wait_half_life_s: WAIT_HALF_LIFE_S.0, stall_s: 0.0 }
    }

    pub fn seconds(&self) -> f64 {
        ((WAIT_HEADROOM * self.wait_s).max(self.least_s) + STALL_HEADROOM * self.stall_s).min(MAX_LEAD_S)
    }

    /// The loudspeaker used up `seconds` of the lead before a block arrived.
    pub fn waited(&mut self, seconds: f64) {
        self.wait_s = self.wait_s.max(seconds.min(MAX_LEAD_S));
    }

    /// The whole lead was used up.
    pub fn ran_dry(&mut self) {
        self.waited(self.seconds());
        self.wait_half_life_s = (2.0 * self.wait_half_life_s).min(WAIT_HALF_LIFE_S.1);
    }

    /// Something else holds the GPU for `seconds` at a time.
    pub fn expect_stall(&mut self, seconds: f64) {
        self.stall_s = self.stall_s.max(seconds.clamp(0.0, MAX_LEAD_S));
    }

    /// Lets `seconds` of output pass.
    pub fn relax(&mut self, seconds: f64, sounding: bool) {
        let kept = |half_life_s: f64| 1.0 / (1.0 + std::f64::consts::LN_2 * seconds / half_life_s);
        self.stall_s *= kept(STALL_HALF_LIFE_S);
        if sounding {
            self.wait_s *= kept(self.wait_half_life_s);
            self.wait_half_life_s =
                (self.wait_half_life_s * kept(UNDERRUN_HALF_LIFE_S)).max(WAIT_HALF_LIFE_S.0);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn after(mut lead: Lead, seconds: u32, sounding: bool) -> f64 {
        (0..seconds * 100).for_each(|_| lead.relax(0.01, sounding));
        lead.seconds()
    }

    fn after_a_long_wait() -> Lead {
        let mut lead = Lead::new(0.01);
        lead.waited(0.2);
        lead
    }

    #[test]
    fn outlasts_a_wait_then_returns_below_40_ms() {
        assert!(after(after_a_long_wait(), 1, true) > 0.2);
        assert!(after(after_a_long_wait(), 7, true) <= 0.04);
    }

    #[test]
    fn a_device_that_keeps_running_dry_keeps_its_long_lead() {
        let mut lead = Lead::new(0.01);
        (0..5).for_each(|_| lead.ran_dry());
        assert!(after(lead, 20, true) > 0.1);
    }

    #[test]
    fn silence_does_not_make_a_slow_device_look_fast() {
        assert!(after(after_a_long_wait(), 600, false) > 0.2);
    }

    #[test]
    fn covers_two_callbacks_of_a_coarse_audio_device() {
        assert!(Lead::new(0.085).seconds() >= 0.17);
    }

    #[test]
    fn nonsense_reports_leave_it_within_its_bounds() {
        for seconds in [f64::NAN, f64::INFINITY, -1.0] {
            let mut lead = Lead::new(seconds);
            lead.expect_stall(seconds);
            assert!((MIN_LEAD_S..=MAX_LEAD_S).contains(&lead.seconds()));
        }
    }
}
