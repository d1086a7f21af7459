//! The vectors of RFC 8439, in the variant that `LLSPEC_VARIANT` names or the best one.

use rust_chacha20::{xor, xor_dispatch};

fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

#[test]
fn section_2_4_2() {
    let mut text = *b"Ladies and Gentlemen of the class of '99: If I could offer you only one tip for the \
        future, sunscreen would be it.";
    xor_dispatch(&mut text, &std::array::from_fn(|i| i as u8), &[0, 0, 0, 0, 0, 0, 0, 0x4a, 0, 0, 0, 0], 1);
    let expected = "6e2e359a2568f98041ba0728dd0d6981e97e7aec1d4360c20a27afccfd9fae0bf91b65c5524733ab8f593dab\
        cd62b3571639d624e65152ab8f530c359f0861d807ca0dbf500d6a6156a38e088a22b65e52bc514d16ccf806818ce91ab779\
        37365af90bbf74a35be6b40b8eedf2785e42874d";
    assert_eq!(hex(&text), expected);
}

#[test]
fn appendix_a_1() {
    let mut text = [0; 128];
    xor_dispatch(&mut text, &[0; 32], &[0; 12], 0);
    let expected = "76b8e0ada0f13d90405d6ae55386bd28bdd219b8a08ded1aa836efcc8b770dc7da41597c5157488d7724e03f\
        b8d84a376a43b8f41518a11cc387b669b2ee65869f07e7be5551387a98ba977c732d080dcb0f29a048e3656912c6533e32ee\
        7aed29b721769ce64e43d57133b074d839d531ed1f28510afb45ace10a1f4b794d6f";
    assert_eq!(hex(&text), expected);
}

#[test]
fn every_length_agrees_with_one_lane() {
    let (key, nonce, counter) = ([3; 32], [9; 12], u32::MAX - 5);
    let mut expected = [0x5a; 2200];
    xor(1, &mut expected, &key, &nonce, counter);
    for length in (0..expected.len()).step_by(13) {
        let mut text = vec![0x5a; length];
        xor_dispatch(&mut text, &key, &nonce, counter);
        assert_eq!(text, expected[..length]);
    }
}
