use serde_json::{Value, json};
use shaderlens::parse::Scanned;

use crate::{assert_has, assert_malformed, in_symbol, meaning};

const GTIN: &str = "09501101530003";

fn flagged(text: &str) -> Scanned {
    in_symbol("data_matrix", "]d2", text)
}

/// The field that follows a GTIN.
fn field(element: &str) -> Value {
    meaning(flagged(&format!("01{GTIN}{element}")))["fields"][1].clone()
}

#[test]
fn every_carrier_gives_the_same_fields() {
    let bracketed = format!("(01){GTIN}(10)AB/1(17)271231");
    let expected = json!({ "kind": "gs1", "gtin": GTIN, "bracketed": bracketed, "problems": [], "fields": [
        { "ai": "01", "title": "GTIN", "value": GTIN },
        { "ai": "10", "title": "BATCH/LOT", "value": "AB/1" },
        { "ai": "17", "title": "USE BY or EXPIRY", "value": "271231", "date": "2027-12-31" },
    ] });
    let raw = format!("01{GTIN}10AB/1\x1d17271231");
    for code in [flagged(&raw), raw.as_str().into(), bracketed.as_str().into()] {
        assert_eq!(meaning(code), expected);
    }
    let url = format!("https://brand.example/01/{GTIN}/10/AB%2F1?17=271231&utm_source=pack");
    assert_has(&meaning(&*url), expected);
    assert_eq!(meaning(&*url)["url"], url);
}

#[test]
fn years_lie_from_49_back_to_50_ahead_and_day_00_ends_the_month() {
    for (element, date) in [
        ("17771231", "2077-12-31"),
        ("11780101", "1978-01-01"),
        ("17280200", "2028-02-29"),
        ("15270200", "2027-02-28"),
        ("70032701021430", "2027-01-02T14:30"),
        ("800827010214", "2027-01-02T14:00"),
        ("8008270102143059", "2027-01-02T14:30:59"),
        ("725019650314", "1965-03-14"),
    ] {
        assert_eq!(field(element)["date"], date);
    }
    assert_has(&field("7007270102270105"), json!({ "date": "2027-01-02", "end_date": "2027-01-05" }));
}

#[test]
fn decimal_points_are_put_in_place() {
    assert_has(&field("3103001750"), json!({ "number": 1.75, "unit": "kg", "title": "NET WEIGHT (kg)" }));
    assert_has(&field("3200000042"), json!({ "number": 42.0, "unit": "lb" }));
    assert_has(&field("39329781999"), json!({ "number": 19.99, "currency": "978", "unit": null }));
    assert_has(&field("4331001850-"), json!({ "number": -18.5 }));
    assert_has(&field("30012"), json!({ "number": 12.0 }));
    assert_has(&field("21012"), json!({ "number": null }));
}

#[test]
fn a_bad_field_is_named_and_leaves_the_gtin() {
    for (element, problem) in [
        ("17271301", "(17) is not a date"),
        ("17270230", "(17) is not a date"),
        ("7006270100", "(7006) is not a date"),
        ("70032701022460", "(7003) is not a time of day"),
        ("10123456789012345678901", "(10) is too long"),
        ("10A B", "(10) has a character that is not allowed"),
        ("10é", "(10) has a character that is not allowed"),
        ("42212", "(422) is too short"),
        ("422999", "(422) names no country"),
        ("39320001", "(3932) names no currency"),
        ("4149501101530004", "(414) has the wrong check digit"),
        ("80131987654Ad4X4bL5ttr2310c2L", "(8013) has the wrong check characters"),
        ("8007DE89370400440532013001", "(8007) is not an IBAN"),
        ("3106000001", "(3106) is not a known identifier"),
        ("89NEW", "\"89NEW\" is not a known, well-formed field"),
        ("10A\x1d10B", "(10) is repeated with another value"),
        ("31030000013102000001", "(3102) may not be used with (3103)"),
        ("3712", "(37) may not be used with (01)"),
    ] {
        let found = meaning(flagged(&format!("01{GTIN}{element}")));
        assert_has(&found, json!({ "kind": "gs1", "gtin": GTIN, "problems": [problem] }));
    }
    // GS1's own example of a model number.
    assert_has(&field("80131987654Ad4X4bL5ttr2310c2K"), json!({ "title": "GMN", "problem": null }));
}

#[test]
fn a_wrong_check_digit_gives_no_gtin() {
    assert_has(&meaning(flagged("010950110153000410A")), json!({ "kind": "gs1", "gtin": null }));
    assert_malformed(flagged("0109501101530004"), "gs1", "check digit");
    assert_malformed("(01)09501101530004", "gs1", "check digit");
}

#[test]
fn rectangular_data_matrix_and_appended_aztec_mark_gs1_by_identifiers_of_their_own() {
    for (format, id) in [("data_matrix", "]d8"), ("aztec", "]z7")] {
        assert_has(&meaning(in_symbol(format, id, "10A1")), json!({ "bracketed": "(10)A1", "problems": [] }));
    }
}

#[test]
fn a_symbol_without_fnc1_is_understood_and_faulted() {
    let found = meaning(in_symbol("code_128", "]C0", &format!("01{GTIN}10A")));
    assert_has(&found, json!({ "gtin": GTIN, "problems": ["the symbol is not marked as GS1 (FNC1)"] }));
}

#[test]
fn retail_symbols_are_products() {
    let product = |format, text| meaning(in_symbol(format, "]E0", text));
    assert_eq!(product("upc_e", "04252614"), json!({ "kind": "product", "gtin": "00042100005264" }));
    assert_eq!(product("ean_13", "9780306406157")["isbn"], "9780306406157");
    assert_eq!(product("code_128", "9780306406157"), json!({ "kind": "text" }));
}

#[test]
fn a_composite_adds_its_fields_and_a_part_of_a_set_means_nothing_yet() {
    let composite = Scanned { composite: Some("10A1".into()), ..in_symbol("ean_13", "]E0", &GTIN[1..]) };
    assert_eq!(meaning(composite)["bracketed"], format!("(01){GTIN}(10)A1"));
    let part = Scanned { is_part: true, ..flagged(&format!("01{GTIN}10A")) };
    assert_has(&meaning(part), json!({ "kind": "text", "reason": "it is only one part of a message" }));
}
