//! The CPUID bit of each x86 feature, and the registers that the system must save for it.

use super::{Check, Probe};
use crate::target::Platform;
use crate::target::platform::System;
use iced_x86::CpuidFeature::{self, *};

const EAX: u32 = 0;
const EBX: u32 = 1;
const ECX: u32 = 2;
const EDX: u32 = 3;

/// LLVM's name, the bit, and the decoder's name if a CPU without the feature fails on its instructions.
type Bit = (&'static str, u32, Option<CpuidFeature>);

/// The features in each leaf, subleaf and register.
#[rustfmt::skip]
const WORDS: &[(u32, u32, u32, &[Bit])] = &[
    (1, 0, EDX, &[
        ("x87", 0, None), ("cx8", 8, None), ("cmov", 15, None), ("mmx", 23, None), ("fxsr", 24, None),
        ("sse", 25, None), ("sse2", 26, None),
    ]),
    (1, 0, ECX, &[
        ("sse3", 0, Some(SSE3)), ("pclmul", 1, Some(PCLMULQDQ)), ("ssse3", 9, Some(SSSE3)),
        ("fma", 12, Some(FMA)), ("cx16", 13, Some(CMPXCHG16B)), ("sse4.1", 19, Some(SSE4_1)),
        ("sse4.2", 20, Some(SSE4_2)), ("crc32", 20, None), ("movbe", 22, Some(MOVBE)),
        ("popcnt", 23, Some(POPCNT)), ("aes", 25, Some(AES)), ("xsave", 26, Some(XSAVE)),
        ("avx", 28, Some(AVX)), ("f16c", 29, Some(F16C)), ("rdrnd", 30, Some(RDRAND)),
    ]),
    (7, 0, EBX, &[
        ("fsgsbase", 0, Some(FSGSBASE)), ("sgx", 2, Some(SGX1)), ("bmi", 3, Some(BMI1)),
        ("avx2", 5, Some(AVX2)), ("bmi2", 8, Some(BMI2)), ("invpcid", 10, Some(INVPCID)),
        ("rtm", 11, Some(RTM)), ("avx512f", 16, Some(AVX512F)), ("avx512dq", 17, Some(AVX512DQ)),
        ("rdseed", 18, Some(RDSEED)), ("adx", 19, Some(ADX)), ("avx512ifma", 21, Some(AVX512_IFMA)),
        ("clflushopt", 23, Some(CLFLUSHOPT)), ("clwb", 24, Some(CLWB)), ("avx512cd", 28, Some(AVX512CD)),
        ("sha", 29, Some(SHA)), ("avx512bw", 30, Some(AVX512BW)), ("avx512vl", 31, Some(AVX512VL)),
    ]),
    (7, 0, ECX, &[
        ("avx512vbmi", 1, Some(AVX512_VBMI)), ("pku", 4, Some(PKU)), ("waitpkg", 5, Some(WAITPKG)),
        ("avx512vbmi2", 6, Some(AVX512_VBMI2)), ("shstk", 7, None), ("gfni", 8, Some(GFNI)),
        ("vaes", 9, Some(VAES)), ("vpclmulqdq", 10, Some(VPCLMULQDQ)), ("avx512vnni", 11, Some(AVX512_VNNI)),
        ("avx512bitalg", 12, Some(AVX512_BITALG)), ("avx512vpopcntdq", 14, Some(AVX512_VPOPCNTDQ)),
        ("rdpid", 22, Some(RDPID)), ("kl", 23, Some(KL)), ("cldemote", 25, None),
        ("movdiri", 27, Some(MOVDIRI)), ("movdir64b", 28, Some(MOVDIR64B)), ("enqcmd", 29, Some(ENQCMD)),
    ]),
    (7, 0, EDX, &[
        ("uintr", 5, Some(UINTR)), ("avx512vp2intersect", 8, Some(AVX512_VP2INTERSECT)),
        ("serialize", 14, Some(SERIALIZE)), ("tsxldtrk", 16, Some(TSXLDTRK)), ("pconfig", 18, Some(PCONFIG)),
        ("amx-bf16", 22, Some(AMX_BF16)), ("avx512fp16", 23, Some(AVX512_FP16)),
        ("amx-tile", 24, Some(AMX_TILE)), ("amx-int8", 25, Some(AMX_INT8)),
    ]),
    (7, 1, EAX, &[
        ("sha512", 0, Some(SHA512)), ("sm3", 1, Some(SM3)), ("sm4", 2, Some(SM4)), ("raoint", 3, Some(RAO_INT)),
        ("avxvnni", 4, Some(AVX_VNNI)), ("avx512bf16", 5, Some(AVX512_BF16)), ("cmpccxadd", 7, Some(CMPCCXADD)),
        ("amx-fp16", 21, Some(AMX_FP16)), ("hreset", 22, Some(HRESET)), ("avxifma", 23, Some(AVX_IFMA)),
        ("movrs", 31, None),
    ]),
    (7, 1, EDX, &[
        ("avxvnniint8", 4, Some(AVX_VNNI_INT8)), ("avxneconvert", 5, Some(AVX_NE_CONVERT)),
        ("amx-complex", 8, Some(AMX_COMPLEX)), ("avxvnniint16", 10, Some(AVX_VNNI_INT16)),
        ("prefetchi", 14, None), ("usermsr", 15, None), ("avx10.1", 19, None), ("avx10.2", 19, None),
        ("egpr", 21, None), ("push2pop2", 21, None), ("ppx", 21, None), ("ndd", 21, None), ("ccmp", 21, None),
        ("nf", 21, None), ("cf", 21, None), ("zu", 21, None),
    ]),
    (0xd, 1, EAX, &[("xsaveopt", 0, Some(XSAVEOPT)), ("xsavec", 1, Some(XSAVEC)), ("xsaves", 3, Some(XSAVES))]),
    (0x14, 0, EBX, &[("ptwrite", 4, Some(PTWRITE))]),
    (0x19, 0, EBX, &[("widekl", 2, Some(WIDE_KL))]),
    (0x1e, 1, EAX, &[("amx-fp8", 4, None), ("amx-tf32", 6, None), ("amx-avx512", 7, None), ("amx-movrs", 8, None)]),
    (0x8000_0001, 0, ECX, &[
        ("sahf", 0, None), ("lzcnt", 5, Some(LZCNT)), ("sse4a", 6, Some(SSE4A)), ("prfchw", 8, None),
        ("xop", 11, Some(XOP)), ("lwp", 15, Some(LWP)), ("fma4", 16, Some(FMA4)), ("tbm", 21, Some(TBM)),
        ("mwaitx", 29, Some(MONITORX)),
    ]),
    (0x8000_0008, 0, EBX, &[("clzero", 0, Some(CLZERO)), ("rdpru", 4, Some(RDPRU)), ("wbnoinvd", 9, None)]),
];

const ON_REQUEST: &str = "cldemote clflushopt clwb clzero enqcmd fsgsbase hreset invpcid kl lwp movdir64b \
    movdiri mwaitx pconfig pku prefetchi ptwrite rdpid rdpru rdrnd rdseed rtm serialize sgx shstk tsxldtrk \
    uintr usermsr waitpkg wbnoinvd widekl xsavec xsaveopt xsaves";

// Bits of XCR0.
const XMM: u64 = 1 << 1;
const YMM: u64 = 1 << 2;
const ZMM: u64 = 0b111 << 5;
const TILES: u64 = 0b11 << 17;
const EXTRA_REGISTERS: u64 = 1 << 19;

fn bits() -> impl Iterator<Item = (Probe, &'static Bit)> {
    WORDS.iter().flat_map(|&(leaf, subleaf, register, bits)| {
        bits.iter().map(move |bit| (Probe::Cpuid { leaf, subleaf, register }, bit))
    })
}

pub fn names() -> impl Iterator<Item = &'static str> {
    bits().map(|(_, bit)| bit.0)
}

pub fn only_on_request(feature: &str) -> bool {
    feature.starts_with("amx-") || ON_REQUEST.split(' ').any(|name| name == feature)
}

/// The decoder's features whose instructions fail on some x86-64 CPU, with LLVM's names for them.
pub fn audited() -> impl Iterator<Item = (CpuidFeature, &'static str)> {
    bits().filter_map(|(_, &(name, _, feature))| Some((feature?, name)))
}

pub fn checks(platform: &Platform, feature: &str) -> Option<Vec<Check>> {
    let (probe, &(_, bit, _)) = bits().find(|(_, bit)| bit.0 == feature)?;
    let version =
        |least| Check { probe: Probe::Cpuid { leaf: 0x24, subleaf: 0, register: EBX }, mask: 0xff, least };
    let mut checks = vec![probe.has(1 << bit)];
    checks.extend(match feature {
        "xsave" => vec![Probe::SavedState.has(XMM)],
        "avx" => vec![Probe::SavedState.has(XMM | YMM)],
        // macOS turns the state on only when a thread first uses it.
        "avx512f" if platform.hosted() == Some(System::Apple) => {
            vec![Probe::Sysctl("hw.optional.avx512f").has(1)]
        }
        "avx512f" => vec![Probe::SavedState.has(ZMM)],
        "avx10.1" => vec![version(1)],
        "avx10.2" => vec![version(2)],
        "amx-tile" => match platform.system {
            System::Linux | System::Android => {
                vec![Probe::SavedState.has(TILES), Probe::TilePermission.has(1)]
            }
            System::Windows | System::None => vec![Probe::SavedState.has(TILES)],
            System::Apple | System::Other => return None,
        },
        "egpr" | "push2pop2" | "ppx" | "ndd" | "ccmp" | "nf" | "cf" | "zu" => {
            vec![Probe::SavedState.has(EXTRA_REGISTERS)]
        }
        _ => vec![],
    });
    Some(checks)
}
