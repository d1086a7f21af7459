use super::*;
use crate::options::{Options, VariantSpec};
use inkwell::context::Context;
use inkwell::memory_buffer::MemoryBuffer;

const X86: &str = "x86_64-unknown-linux-gnu";
const ARM: &str = "aarch64-unknown-linux-gnu";

fn variants(triple: &str, cpu: &str, features: &str, options: &Options) -> crate::Result<Vec<Variant>> {
    let platform = Platform::new(triple, false)?;
    platform.variants(&platform.target(cpu, features), options)
}

fn names(triple: &str, cpu: &str, options: &Options) -> String {
    variants(triple, cpu, "", options).unwrap().iter().map(|variant| &variant.name).join(" ")
}

fn lanes(lanes: &[u32]) -> Options {
    Options { lanes: lanes.into(), ..Options::default() }
}

fn spec(cpu: Option<&str>, features: &str) -> Options {
    let features = features.split_terminator(',').map(String::from).collect();
    let spec =
        VariantSpec { name: "mine".into(), cpu: cpu.map(String::from), features, ..Default::default() };
    Options { variants: vec![spec], ..Options::default() }
}

fn last(triple: &str, options: &Options) -> Target {
    variants(triple, "", "", options).unwrap().pop().unwrap().target
}

#[test]
fn the_first_variant_runs_on_the_baseline() {
    assert_eq!(names(X86, "", &lanes(&[8, 1, 4, 4])), "x1 x4 x8");
    assert_eq!(names(X86, "", &lanes(&[8])), "fallback x8");
    assert_eq!(names(X86, "haswell", &lanes(&[8])), "x8");
    assert_eq!(names(ARM, "", &lanes(&[8, 4])), "x4 x8");
}

#[test]
fn default_levels_add_to_the_baseline() {
    let none = Options::default();
    assert_eq!(names(X86, "", &none), "v1 v2 v3 v4 v4x");
    assert_eq!(names(X86, "znver3", &none), "v3 v4 v4x");
    assert_eq!(names(X86, "znver5", &none), "v4x");
    assert_eq!(names(ARM, "", &none), "neon dotprod i8mm sve2");
    assert_eq!(names("arm64-apple-macosx14.0.0", "apple-m1", &none), "dotprod i8mm");
    assert_eq!(names("aarch64-unknown-openbsd", "", &none), "neon");
}

#[test]
fn a_description_has_the_fewest_features() {
    let variants = variants(X86, "", "", &lanes(&[1, 8, 16])).unwrap();
    let described = variants.iter().map(|variant| variant.target.describe(&variants[0].target)).collect_vec();
    assert_eq!(described, ["x86-64", "x86-64 +avx2, tuned for x86-64-v3", "x86-64-v4"]);
}

#[test]
fn a_kernel_gets_no_vector_registers() {
    let flags = "-sse,-sse2,-avx,-avx2,-mmx,+retpoline-external-thunk,-3dnow";
    let target = variants(X86, "x86-64", flags, &lanes(&[16])).unwrap().pop().unwrap().target;
    assert!(target.has("bmi2") && !target.has("sse") && !target.has("avx512f"));
    let features = &target.attributes(flags)[1].1;
    assert!(features.contains("-sse,") && features.contains("+retpoline") && !features.contains("3dnow"));
    assert!(
        variants(X86, "x86-64", flags, &spec(None, "+avx2")).unwrap_err().to_string().contains("turns off")
    );
}

#[test]
fn what_the_baseline_merely_lacks_is_not_forbidden() {
    let native = "+avx2,-avx512f,-avx512bw";
    let target = variants(X86, "znver3", native, &lanes(&[16])).unwrap().pop().unwrap().target;
    assert!(!target.attributes(native)[1].1.contains("-avx512f"));
    // This one is the function's own.
    assert!(last(X86, &lanes(&[8])).attributes("-avx")[1].1.ends_with(",-avx"));
}

#[test]
fn a_cpu_brings_only_what_is_checked_and_of_use() {
    let target = last(X86, &spec(Some("sapphirerapids"), "+amx-int8,-avx512fp16"));
    assert!(target.has("avx512bf16") && target.has("amx-tile"));
    assert!(!target.has("pconfig") && !target.has("avx512fp16") && !target.has("amx-bf16"));
    assert!(target.attributes("")[1].1.contains("-pconfig"));
    let target = last(ARM, &spec(Some("neoverse-v1"), ""));
    assert!(target.has("sve") && target.has("lse") && !target.has("v8.4a") && !target.has("pauth"));
    assert!(last(ARM, &spec(None, "+v8.2a,+crypto")).has("aes"));
}

#[test]
fn wrong_variants_are_usage_errors() {
    for (triple, options, expected) in [
        (X86, spec(Some("skylak"), ""), "did you mean `skylake`"),
        (X86, spec(None, "+AVX-2"), "did you mean `avx2`"),
        (X86, spec(Some("pentium4"), ""), "no 64-bit mode"),
        (X86, spec(Some("native"), ""), "this machine's is"),
        (ARM, spec(None, "+fp16"), "did you mean `fullfp16`"),
        (X86, spec(None, "-sse2"), "cannot be removed"),
        (X86, lanes(&[0]), "from 1 to 256"),
        (X86, lanes(&[257]), "from 1 to 256"),
        (ARM, spec(None, "+ls64"), "cannot detect `ls64`"),
        ("arm64-apple-macosx", spec(None, "+sve"), "cannot detect `sve`"),
    ] {
        let error = variants(triple, "", "", &options).unwrap_err();
        assert!(error.kind == crate::ErrorKind::Usage && error.to_string().contains(expected), "{error}");
    }
}

#[test]
fn llvm_knows_every_feature_that_is_detected() {
    for arch in [Arch::X86_64, Arch::Aarch64] {
        let unknown = detect::known(arch).into_iter().filter(|name| !arch.catalog().is_feature(name));
        assert_eq!(unknown.collect_vec(), [""; 0]);
    }
}

#[test]
fn the_runtime_is_valid_on_every_platform() {
    let systems = ["unknown-linux-gnu", "apple-darwin", "pc-windows-msvc", "none-elf", "unknown-freebsd"];
    for (arch, system) in ["x86_64", "aarch64"].iter().cartesian_product(systems) {
        let platform = Platform::new(&format!("{arch}-{system}"), false).unwrap();
        let baseline = platform.target("", "");
        let amx = (platform.triple == X86).then(|| spec(Some("diamondrapids"), "+amx-int8"));
        let variants = platform.variants(&baseline, &amx.unwrap_or_default()).unwrap();
        let runtime = runtime::ir(&platform, "7-zip", &baseline, &variants, None).unwrap();
        let context = Context::create();
        let text =
            MemoryBuffer::create_from_memory_range_copy(format!("{}\0", runtime.ir).as_bytes(), "runtime");
        let module = context.create_module_from_ir(text).unwrap();
        module.verify().unwrap();
        assert!(
            module.get_function("_7_zip_select").is_some() && module.get_global(&runtime.slots[1]).is_some()
        );
    }
}

#[test]
fn intrinsics_name_their_feature() {
    for (triple, features, intrinsic, expected) in [
        (X86, "", "x86.sse2.pmadd.wd", None),
        (X86, "+avx", "x86.avx2.pshuf.b", Some("avx2")),
        (X86, "+avxvnni", "x86.avx512.vpdpbusd.256", None),
        (X86, "+avx512f", "x86.avx512.pternlog.d.256", Some("avx512vl")),
        (X86, "+avx512f", "x86.avx512.pshuf.b.512", Some("avx512bw")),
        (X86, "+avx2,+aes", "x86.aesni.aesenc.256", Some("vaes")),
        (ARM, "", "aarch64.neon.udot.v4i32.v16i8", Some("dotprod")),
        (ARM, "", "aarch64.neon.tbl1.v16i8", None),
    ] {
        let platform = Platform::new(triple, false).unwrap();
        let target = platform.target("", features);
        assert_eq!(
            intrinsics::missing_features(&platform, &target, &format!("llvm.{intrinsic}")).next(),
            expected
        );
    }
}
