use proptest::collection::vec;
use proptest::{prop_assert, prop_assert_eq, proptest};

use crate::message::sanitize::{is_blank, is_unsafe};
use crate::registry::names::{MAX_NAME_BYTES, NameDuplicateChecker};
use crate::samples::seeded;

fn granted(wishes: &[&str]) -> Vec<String> {
    let mut names = NameDuplicateChecker::default();
    (1..).zip(wishes).map(|(client, wish)| names.claim(client, wish, &[]).name).collect()
}

#[test]
fn a_name_is_cleaned() {
    for (wish, name) in [
        ("  Anna \u{a0} Maria ", "Anna Maria"),
        ("A:n$n|a(NPC)", "AnnaNPC"),
        ("An\u{202E}na\u{1b}\r\n", "Anna"),
        ("", "U.N. Owen"),
        ("\u{200B}", "U.N. Owen"),
        (" :$ ", "U.N. Owen"),
        (&"€".repeat(11), &"€".repeat(10)),
        (&format!("{} b", "a".repeat(31)), &"a".repeat(31)),
        ("Teacher", "Teacher_2"),
        ("YOU WHISPERED TO Bob", "YOU_WHISPERED_TO_Bob"),
        ("tea\u{441}her", "tea\u{441}her_2"),
        ("Game  over", "Game over_2"),
        ("You whispered to Bob", "You_whispered_to_Bob"),
        ("Bob w\u{4BB}ispers", "Bob w\u{4BB}ispers_2"),
        ("Vera（NPC）", "VeraNPC"),
        ("Bob\u{A789} hi\u{2236}\u{FF04}\u{2223}\u{2768}\u{903}\u{2D0}", "Bob hi"),
        ("Bob whispers", "Bob whispers_2"),
        ("Bob\u{2800}whispers", "Bob whispers_2"),
        ("Bob WHISPERS\u{200B}", "Bob WHISPERS\u{200B}_2"),
    ] {
        assert_eq!(granted(&[wish]), [name]);
    }
}

#[test]
fn names_that_look_alike_are_duplicates() {
    for (first, second) in [
        ("Anna", "anna"),
        ("Anna", "An\u{200B}na"),
        ("Anna", "Ａｎｎａ"),
        ("Zo\u{e9}", "Zoe\u{301}"),
        ("Strauß", "STRAUSS"),
        ("Mark", "M\u{430}rk"),
        ("M\u{430}rk", "mark"),
        ("Ivan", "\u{399}van"),
        ("Bepa", "Вера"),
    ] {
        assert_eq!(granted(&[first, second]), [first, &format!("{second}_2")]);
    }
    assert_eq!(granted(&["Zoe", "Zoé"]), ["Zoe", "Zoé"]);
}

#[test]
fn honest_names_stay_as_they_are_in_any_script() {
    let names = [
        "Ian",
        "lan",
        "1an",
        "Marna",
        "Mama",
        "O0",
        "OO",
        "Teachers",
        "Győző",
        "Вера",
        "Ελένη",
        "שלום",
        "علي",
        "दुःख",
        "美咲",
        "민준",
        "สมชาย",
        "ǃXóõ",
        "O'Neill",
        "🚂",
    ];
    assert_eq!(granted(&names), names);
}

#[test]
fn a_suffix_takes_the_first_free_number_and_fits_the_limit() {
    assert_eq!(granted(&["a", "a_3", "a", "a"]), ["a", "a_3", "a_2", "a_4"]);
    let long = "é".repeat(16);
    assert_eq!(granted(&[long.as_str(); 10])[9], format!("{}_10", "é".repeat(14)));
}

proptest! {
    #![proptest_config(seeded(256))]

    #[test]
    fn any_wishes_give_plain_names_that_each_find_their_holder(
        wishes in vec("[aAß _2:(\n\u{200B}\u{202E}\u{301}]{0,3}|é{14,17}|.{0,40}", 1..12),
    ) {
        let mut checker = NameDuplicateChecker::default();
        let names: Vec<String> = (0..).zip(&wishes).map(|(id, w)| checker.claim(id, w, &[]).name).collect();
        for (id, name) in (0..).zip(&names) {
            prop_assert!(name.len() <= MAX_NAME_BYTES && !is_blank(name) && name.trim() == name);
            prop_assert!(!name.contains(is_unsafe) && !name.contains([':', '$', '|', '(', ')']));
            prop_assert_eq!(checker.holder(name), Some(id));
            checker.release(name);
        }
        prop_assert!(checker.is_empty());
    }
}
