use serde_json::json;

use crate::Folder;

#[test]
fn json_says_what_each_code_means_and_a_digital_link_has_a_gtin() {
    let lines = Folder::with("texts").run("scan --json 1.png 4.png").ok().json();
    assert_eq!(lines[0]["barcodes"][0]["meaning"], json!({ "kind": "text" }));
    let link = &lines[1]["barcodes"][0];
    assert_eq!(link["gtin"], "09501101530003");
    assert_eq!(link["gs1"][1], json!({ "ai": "10", "value": "A1" }));
    assert_eq!(link["meaning"]["fields"][2]["title"], "USE BY or EXPIRY");
}

#[test]
fn csv_keeps_text_as_text() {
    let folder = Folder::with("texts");
    folder.write("x;=2.png", folder.read("1.png"));
    let ran = folder.run("scan --csv 0.png 1.png 2.png 4.png x;=2.png").ok();
    let mut table = csv::Reader::from_reader(ran.printed.strip_prefix('\u{feff}').unwrap().as_bytes());
    assert_eq!(
        table.headers().unwrap().iter().collect::<Vec<_>>().join(" "),
        "text format add_on gtin gs1 note x y file page seconds"
    );
    let rows: Vec<_> = table.records().map(Result::unwrap).collect();
    assert_eq!([&rows[0][0], &rows[1][0], &rows[2][0]], ["'=HYPERLINK(\"x\")", "'00123", "two\nlines; =1+1"]);
    assert_eq!([&rows[3][3], &rows[3][4]], ["'09501101530003", "(01)09501101530003(10)A1(17)271200"]);
    assert_eq!([&rows[4][8], &rows[4][9]], ["x;'=2.png", "1"]);
}

/// The page's export is tested on the same texts. Here they are the names of files.
#[test]
fn csv_guards_what_a_spreadsheet_would_rewrite_and_nothing_else() {
    let folder = Folder::with("texts");
    let texts: serde_json::Value = serde_json::from_str(include_str!("../common/spreadsheet.json")).unwrap();
    for (kind, guard) in [("guarded", "'"), ("plain", "")] {
        let names: Vec<String> = serde_json::from_value(texts[kind].clone()).unwrap();
        names.iter().for_each(|name| folder.write(name, folder.read("1.png")));
        let ran = folder.run(&format!("scan --csv {}", names.join(" "))).ok();
        let mut table = csv::Reader::from_reader(ran.printed.as_bytes());
        let cells: Vec<_> = table.records().map(|row| row.unwrap()[8].to_owned()).collect();
        assert_eq!(cells, names.iter().map(|name| format!("{guard}{name}")).collect::<Vec<_>>());
    }
}

#[test]
fn invisible_marks_never_reach_the_terminal() {
    let folder = Folder::with("texts");
    for style in ["", " --csv", " --json"] {
        let ran = folder.run(&format!("scan 3.png{style}")).ok();
        assert!(ran.printed.contains(r"a\u200fb\u061cc\udb40\udc41\u001b[2J"), "{}", ran.printed);
    }
}

#[test]
fn every_value_of_a_stills_timing_is_a_number() {
    let folder = Folder::with("texts");
    for command in ["scan", "markers"] {
        let lines = folder.run(&format!("{command} --json 1.png")).ok().json();
        let timing = lines[0]["timing"].as_object().unwrap();
        assert!(
            timing.contains_key("total_ms") && timing.values().all(|value| value.is_number()),
            "{timing:?}"
        );
    }
}
