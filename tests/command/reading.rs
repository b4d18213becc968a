use serde_json::{Value, json};

use crate::Folder;

#[test]
fn every_page_of_every_kind_of_document_is_read_in_order_and_in_place() {
    let folder = Folder::with("pages");
    let mut names: Vec<_> = folder.0.read_dir().unwrap().map(|entry| entry.unwrap().file_name()).collect();
    names.sort();
    let lines = folder.run("scan --json --jobs 5 .").ok().json();
    assert_eq!(lines.len(), 3 * names.len());
    for (line, (name, page)) in
        lines.iter().zip(names.iter().flat_map(|name| [1, 2, 3].map(|page| (name, page))))
    {
        let code = &line["barcodes"][0];
        assert_eq!(
            json!([line["file"], line["page"], line["width"], line["height"], code["text"]]),
            json!([format!("./{}", name.display()), page, 301, 200, format!("page {page}")])
        );
        let corners: [[f32; 2]; 4] = serde_json::from_value(code["corners"].clone()).unwrap();
        let off_px = (corners[0][0] - 58.0).hypot(corners[0][1] - 58.0);
        assert!(off_px < 3.0, "{name:?}: {corners:?}");
    }
}

#[test]
fn a_document_that_is_cut_short_or_too_long_says_so() {
    let folder = Folder::with("long");
    for name in ["three.tif", "three.pdf"] {
        let whole = folder.read(name);
        folder.write(name, &whole[..whole.len() * 4 / 5]);
    }
    let messages = [
        "three.tif, page 3: ",
        "three.pdf",
        "cut short",
        "long.pdf: it has over 10000 pages",
        "3 of 3 files",
    ];
    let ran = folder.run("scan .").failed_with(&messages);
    assert!(ran.printed.contains("three.tif, page 2: qr_code page 2"), "{}", ran.printed);
}

#[test]
fn a_pdf_with_damaged_drawing_commands_says_so() {
    let folder = Folder::with("commands");
    assert_eq!(folder.run("scan whole").ok().printed.matches("qr_code page 1").count(), 3);
    folder.run("scan .").failed_with(&[
        "noise.pdf: the page's drawing commands are damaged",
        "a drawing in the PDF is damaged",
        "8 of 11 files",
    ]);
}

#[test]
fn a_folder_gives_its_pictures_by_name_and_passes_over_the_rest() {
    let folder = Folder::with("texts");
    for name in ["in/b/1.png", "in/a", "in/c.png", "in/.hidden/1.png", "in/drawn/old.png"] {
        folder.write(name, folder.read("1.png"));
    }
    folder.write("in/._c.png", "a Mac's notes on it");
    folder.write("in/notes.txt", "BMW parts, and more than enough words");
    let ran = folder.run("scan in - --draw in/drawn < 1.png").ok();
    assert_eq!(
        ran.printed,
        ["in/a", "in/b/1.png", "in/c.png", "-"].map(|name| format!("{name}: qr_code 00123\n")).concat()
    );
    assert!(folder.read("in/drawn/stdin.png").starts_with(b"\x89PNG"));

    folder.write("none/notes.txt", "words");
    folder.run("scan none").failed_with(&["no pictures"]);
}

#[test]
fn formats_that_are_not_read_are_named_whatever_the_extension() {
    let folder = Folder::empty();
    folder.write("a.jpg", b"\0\0\0\x18ftypheic\0\0\0\0mif1heic");
    folder.write("b.png", b"\0\0\0\x1cftypmif1\0\0\0\0mif1avifmiaf");
    folder.write("c", "\u{feff}<?xml version=\"1.0\"?>\n<!-- drawn -->\n<svg/>");
    folder.write("d.mp4", b"\0\0\0\x18ftypisom\0\0\0\0isommp41");
    folder.write("e.jpg", "");
    folder.run("scan . d.mp4").failed_with(&[
        "a.jpg: HEIC",
        "b.png: AVIF",
        "c: SVG",
        "ffmpeg",
        "e.jpg: not a",
        "5 of 5",
    ]);
    folder.run("filter gray a.jpg out.png").failed_with(&["a.jpg: HEIC"]);
}

#[test]
fn few_bits_in_a_deep_png_and_a_jpeg_without_its_end_marker_are_read_but_a_cut_one_is_not() {
    let folder = Folder::with("odd");
    let percents = (5..100).step_by(6);
    for name in ["baseline.jpg", "progressive.jpg", "restarts.jpg"] {
        let whole = folder.read(name);
        folder.write(name, &whole[..whole.len() - 2]);
        for percent in percents.clone() {
            folder.write(&format!("cut/{percent}-{name}"), &whole[..whole.len() * percent / 100]);
        }
    }
    let ran =
        folder.run("scan 10-bit.png 12-bit.png baseline.jpg progressive.jpg restarts.jpg --draw drawn").ok();
    assert_eq!(ran.printed.matches("qr_code odd").count(), 5);
    // The paper was drawn between 167 and 207.
    assert!((167..207).contains(&image::open(folder.0.join("drawn/10-bit.png")).unwrap().as_bytes()[0]));
    folder
        .run("scan cut")
        .failed_with(&["ends before its picture", &format!("{0} of {0} files", 3 * percents.count())]);
}

#[test]
fn a_video_on_standard_input_is_tracked_frame_by_frame() {
    let folder = Folder::with("video");
    let frames = folder.run("scan --json - < 420jpeg.y4m").ok().json();
    assert_eq!(json!([frames.len(), frames[19]["page"], frames[19]["seconds"]]), json!([20, 20, 1.9]));
    let ids: Vec<&Value> = frames[..10].iter().map(|frame| &frame["barcodes"][0]["track_id"]).collect();
    assert!(ids.iter().all(|id| id.is_u64() && *id == ids[0]), "{ids:?}");

    let film = folder.read("420p10.y4m");
    folder.write("cut.y4m", &film[..film.len() - 9]);
    let ran = folder.run("scan - < cut.y4m").failed_with(&["frame 20: the video is cut short"]);
    let entered: Vec<_> = ran.printed.lines().map(|line| line.split_once(" s: ").unwrap().1).collect();
    assert_eq!(entered, ["qr_code first", "qr_code second"]);

    folder.write("huge.y4m", "YUV4MPEG2 W4000000000 H4000000000 F1:1\n");
    folder.run("scan huge.y4m").failed_with(&["too large"]);
}
