#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| night_train::fuzz::web::check(input));
