//! Every operator beside its reference, on odd sizes with the borders included.

use serde_json::Value;
use shaderlens::filters::{Chain, Operator};

use crate::{FIXTURES, filter, fixture, toolkit};

fn cases() -> &'static [Value] {
    FIXTURES.1["cases"].as_array().unwrap()
}

/// What is wrong with our result, if anything.
fn mismatch(case: &Value) -> Option<String> {
    let (toolkit, chain): (_, Chain) = (toolkit(), case["chain"].as_str().unwrap().parse().unwrap());
    let ways = case["ways"].as_array().unwrap().iter().map(|way| way.as_str().unwrap().parse().unwrap());
    toolkit.prefer(&ways.collect::<Vec<_>>());
    let (ours, expected) = (filter(&toolkit, &chain, &fixture(&case["input"])), fixture(&case["expected"]));
    assert_eq!(ours.dimensions(), expected.dimensions(), "{chain}");

    let differences = ours.iter().zip(expected.iter()).map(|(a, b)| u64::from(a.abs_diff(*b)));
    let far = differences.clone().filter(|&difference| difference > case["tolerance"].as_u64().unwrap());
    let (share, worst) = (far.count() as f64 / ours.len() as f64, differences.max()?);
    let name = format!("{chain} {} on {}", case["ways"], case["input"]["file"]);
    (share > case["outliers"].as_f64().unwrap())
        .then(|| format!("{name}: {share:.4} differ, by up to {worst}"))
}

#[test]
fn operators_match_their_references() {
    let wrong: Vec<String> = cases().iter().filter_map(mismatch).collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn every_operator_has_a_reference() {
    let words: Vec<&str> =
        cases().iter().flat_map(|case| case["chain"].as_str().unwrap().split(' ')).collect();
    let names = Operator::all().map(|operator| operator.name);
    // Harris draws a list, which `measures` compares.
    assert_eq!(names.filter(|name| !words.contains(name)).collect::<Vec<_>>(), ["harris"]);
}
