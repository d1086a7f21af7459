//! The features that target intrinsics need. Without them LLVM stops, and names no function.

use super::{Arch, Platform, Target};

/// A feature, and the starts of the names that need it. `a|b` is either. The first match counts.
type Rules = &'static [(&'static str, &'static str)];

const X86: Rules = &[
    ("sse", "sse."),
    ("sse2", "sse2.cvt sse2.p sse2.m sse2.c sse2.u"),
    ("sse3", "sse3.add sse3.h sse3.ldu"),
    ("ssse3", "ssse3."),
    ("sse4.1", "sse41."),
    ("crc32", "sse42.crc32"),
    ("sse4.2", "sse42."),
    ("sse4a", "sse4a."),
    ("avx", "avx."),
    ("avxvnniint8|avx10.2", "avx2.vpdpb"),
    ("avxvnniint16|avx10.2", "avx2.vpdpw"),
    ("avx2", "avx2."),
    ("avx512vnni|avxvnni", "avx512.vpdp"),
    ("avx512ifma|avxifma", "avx512.vpmadd52"),
    ("avx512bf16", "avx512bf16."),
    ("avx512fp16", "avx512fp16."),
    ("avx512f", "avx512."),
    ("avx10.2", "avx10."),
    ("vaes", "aesni.aesenc.256 aesni.aesenclast.256 aesni.aesdec.256 aesni.aesdeclast.256"),
    ("vaes", "aesni.aesenc.512 aesni.aesenclast.512 aesni.aesdec.512 aesni.aesdeclast.512"),
    ("aes", "aesni."),
    ("widekl", "aesencwide aesdecwide"),
    ("kl", "aesenc aesdec encodekey loadiwkey"),
    ("vpclmulqdq", "pclmulqdq."),
    ("pclmul", "pclmulqdq"),
    ("bmi", "bmi.bextr"),
    ("bmi2", "bmi."),
    ("fma|fma4", "fma."),
    ("f16c", "vcvtps2ph."),
    ("gfni", "vgf2p8"),
    ("sha", "sha1 sha256"),
    ("sha512", "vsha512"),
    ("sm3", "vsm3"),
    ("sm4", "vsm4"),
    ("avxneconvert", "vbcstne vcvtnee vcvtneo"),
    ("xop", "xop."),
    ("tbm", "tbm."),
    ("rdrnd", "rdrand."),
    ("rdseed", "rdseed."),
    ("rdpid", "rdpid"),
    ("fsgsbase", "rdfsbase rdgsbase wrfsbase wrgsbase"),
    ("clflushopt", "clflushopt"),
    ("clwb", "clwb"),
    ("clzero", "clzero"),
    ("movdiri", "directstore"),
    ("movdir64b", "movdir64b"),
    ("cmpccxadd", "cmpccxadd"),
    ("raoint", "aadd aand aor axor"),
    ("serialize", "serialize"),
    ("waitpkg", "tpause umonitor umwait"),
    ("rtm", "xbegin xend xabort xtest"),
    ("amx-int8", "tdpbss tdpbsu tdpbus tdpbuu"),
    ("amx-bf16", "tdpbf16"),
    ("amx-fp16", "tdpfp16"),
    ("amx-complex", "tcmm"),
    ("amx-tile", "tile ldtilecfg sttilecfg"),
];

/// Within `avx512.`, after any `mask.`.
const AVX512: Rules = &[
    ("avx512vbmi", "permvar.qi vpermi2var.qi pmultishift"),
    ("avx512bitalg", "vpshufbitqmb"),
    ("avx512cd", "conflict broadcastm"),
    ("avx512vp2intersect", "vp2intersect"),
    ("avx512bw", "pack pavg pmadd pmul psad pshuf.b dbpsadbw permvar.hi vpermi2var.hi kadd.d kadd.q"),
    ("avx512bw", "psll.w pslli.w psllv.w psra.w psrai.w psrav.w psrl.w psrli.w psrlv.w"),
    ("avx512bw", "pmov.wb pmovs.wb pmovus.wb"),
    ("avx512dq", "fpclass range reduce kadd cvtqq cvtuqq cvtpd2qq cvtpd2uqq cvtps2qq cvtps2uqq"),
    ("avx512dq", "cvttpd2qq cvttpd2uqq cvttps2qq cvttps2uqq"),
    ("avx512vl", "gather3 scatterdiv scattersiv"),
];

const AARCH64: Rules = &[
    ("crc", "crc32"),
    ("aes", "crypto.aes neon.pmull64"),
    ("sha2", "crypto.sha1 crypto.sha256"),
    ("sm4", "crypto.sm"),
    ("sha3", "crypto."),
    ("dotprod", "neon.sdot neon.udot"),
    ("i8mm", "neon.usdot neon.smmla neon.ummla neon.usmmla"),
    ("bf16", "neon.bf"),
    ("rdm", "neon.sqrdmlah neon.sqrdmlsh"),
    ("fp16fml", "neon.fmlal. neon.fmlal2. neon.fmlsl. neon.fmlsl2."),
    ("complxnum", "neon.vcadd neon.vcmla"),
    ("fptoint", "frint32 frint64 neon.frint32 neon.frint64"),
    ("jsconv", "fjcvtzs"),
    ("rand", "rndr"),
    ("neon", "neon.ld neon.st neon.tb"),
    ("sve|sme", "sve."),
];

/// Whether an intrinsic belongs to one architecture.
pub fn is_specific(intrinsic: &str) -> bool {
    intrinsic.starts_with("llvm.x86.") || intrinsic.starts_with("llvm.aarch64.")
}

/// The features that an intrinsic needs and the target lacks.
pub fn missing_features<'t>(
    platform: &Platform,
    target: &'t Target,
    intrinsic: &str,
) -> impl Iterator<Item = &'static str> + use<'t> {
    let needs = match platform.arch {
        Arch::X86_64 => intrinsic.strip_prefix("llvm.x86.").map(|name| x86(name, target)),
        Arch::Aarch64 => {
            intrinsic.strip_prefix("llvm.aarch64.").map(|name| Vec::from_iter(rule(AARCH64, name)))
        }
    };
    let unmet =
        needs.into_iter().flatten().filter(|choice| !choice.split('|').any(|feature| target.has(feature)));
    unmet.filter_map(|choice| choice.split('|').next())
}

fn x86(name: &str, target: &Target) -> Vec<&'static str> {
    // These work in any 64-bit mode, even with SSE turned off.
    if ["sse.sfence", "sse2.pause", "sse2.mfence", "sse2.clflush"].contains(&name) {
        return vec![];
    }
    let mut needs = Vec::from_iter(rule(X86, name));
    let has_short_form =
        needs.iter().any(|choice| choice.split('|').skip(1).any(|feature| target.has(feature)));
    if name.ends_with(".512") {
        needs.push("avx512f");
    } else if name.starts_with("avx512") && (name.ends_with(".128") || name.ends_with(".256")) {
        needs.extend((!has_short_form).then_some("avx512vl"));
    } else if name.ends_with(".256") {
        needs.push("avx");
    }
    if let Some(rest) = name.strip_prefix("avx512.") {
        needs.extend(rule(AVX512, rest.trim_start_matches("mask.").trim_start_matches("maskz.")));
    }
    needs
}

fn rule(rules: Rules, name: &str) -> Option<&'static str> {
    rules.iter().find(|(_, starts)| starts.split(' ').any(|start| name.starts_with(start))).map(|rule| rule.0)
}
