//! The gallery, against independent implementations.

use crate::support::{Folder, project};
use blake3::hazmat::HasherExt;
use itertools::Itertools;
use std::fs;

/// The lane count of AVX-512, in a variant that runs without it.
pub const WIDE_ON_AVX2: &str = "--variant w16:lanes=16,features=+avx2";

/// What `./program VARIANT` prints. Only the AVX-512 variant may be one that the CPU lacks.
pub fn run_variant(folder: &Folder, variant: &str, input: &[u8]) -> Option<Vec<u8>> {
    let run = folder.command(&format!("./program {variant}")).write_stdin(input).assert();
    if variant == "x16" && !is_x86_feature_detected!("avx512vl") {
        run.code(77);
        return None;
    }
    Some(run.append_context("variant", variant.to_owned()).success().get_output().stdout.clone())
}

#[test]
fn every_kernel_matches_its_reference_in_every_variant() {
    const CHUNKS: usize = 35;
    const FIRST_CHUNK: u64 = u32::MAX as u64 - 2;

    let folder = Folder::new();
    let files = fs::read_dir(project("examples/gallery")).unwrap().map(|entry| entry.unwrap().path());
    let sources = files.filter(|path| path.extension().is_some_and(|extension| extension == "c")).sorted();
    let llspec = format!("llspec --name gallery -o . --lanes 1,3,4,8,16 {WIDE_ON_AVX2}");
    folder.command(&llspec).args(sources).assert().success();
    folder.run("clang-22 -O1 -Wall -Wextra -Werror -I. $ROOT/tests/programs/gallery.c libgallery.a -lcrypto -o program");

    let mut noise = vec![0; CHUNKS * 1024 + 600];
    fastrand::Rng::with_seed(1).fill(&mut noise);
    let chaining_values: Vec<u8> = (FIRST_CHUNK..)
        .zip(noise.chunks_exact(1024))
        .flat_map(|(number, chunk)| {
            blake3::Hasher::new().set_input_offset(1024 * number).update(chunk).finalize_non_root()
        })
        .collect();
    for variant in ["x1", "x3", "x4", "x8", "x16", "w16"] {
        let printed = run_variant(&folder, variant, &noise);
        assert!(printed.is_none_or(|values| values == chaining_values), "BLAKE3 is wrong in {variant}");
    }
}
