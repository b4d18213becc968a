//! ONG's jobs.

use std::sync::{Arc, Mutex, mpsc};

use image::{Rgba, RgbaImage};
use shaderlens::block_on;
use shaderlens::filters::{Chain, Jobs};

use crate::{picture, toolkit};

#[test]
fn jobs_run_in_order_and_polling_does_not_block() {
    let (jobs, order) = (Jobs::new(toolkit()), Arc::new(Mutex::new(Vec::new())));
    let (release, gate) = mpsc::channel();
    let first = jobs.submit(async move |_| gate.recv().unwrap());
    for number in 0..5 {
        let order = order.clone();
        drop(jobs.submit(async move |_| order.lock().unwrap().push(number)));
    }
    let last = jobs.submit(async |_| ());
    assert!(!first.is_finished() && !last.is_finished());
    release.send("released").unwrap();
    last.wait();
    assert!(first.is_finished());
    assert_eq!(block_on(first), "released");
    assert_eq!(*order.lock().unwrap(), [0, 1, 2, 3, 4]);
}

#[test]
fn each_thread_gets_its_own_result() {
    let jobs = Jobs::new(toolkit());
    std::thread::scope(|scope| {
        for level in [10, 20, 30, 40] {
            let (jobs, flat) = (&jobs, RgbaImage::from_pixel(9, 5, Rgba([level, level, level, 255])));
            scope.spawn(move || {
                let job =
                    jobs.submit(async move |on| on.filter(&Chain::new().negative(), &picture(&flat)).await);
                assert_eq!(job.wait().unwrap().rgba()[0], 255 - level);
            });
        }
    });
}

#[test]
fn a_job_that_panics_does_not_stop_the_queue() {
    let jobs = Jobs::new(toolkit());
    drop(jobs.submit(async |_| panic!("a caller's bug")));
    assert_eq!(jobs.submit(async |_| 7).wait(), 7);
}
