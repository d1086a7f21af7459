//! Reads a JSON object of texts, and prints the two whose words are most alike.

use fixedbitset::FixedBitSet;
use itertools::Itertools;
use regex_lite::Regex;
use std::collections::BTreeMap;

const BITS: usize = 1 << 16;

#[llspec_rt::multiversion]
fn most_alike(sets: &[FixedBitSet]) -> Option<(usize, usize)> {
    let pairs = (0..sets.len()).cartesian_product(0..sets.len()).filter(|(a, b)| a < b);
    pairs.max_by_key(|&(a, b)| {
        sets[a].intersection_count(&sets[b]) * 1000 / sets[a].union_count(&sets[b]).max(1)
    })
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let texts: BTreeMap<String, String> = serde_json::from_reader(std::io::stdin())?;
    let word = Regex::new(r"\w+")?;
    let hash = |word: regex_lite::Match| adler2::adler32_slice(word.as_str().as_bytes()) as usize % BITS;
    let sets = texts.values().map(|text| word.find_iter(text).map(hash).collect()).collect_vec();
    let names = texts.keys().collect_vec();
    println!("{}", serde_json::json!({ "alike": most_alike(&sets).map(|(a, b)| [names[a], names[b]]) }));
    Ok(())
}
