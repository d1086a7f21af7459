//! The variants worth trying on this CPU.

use crate::diagnostic::{Diagnostic, Result};
use crate::options::{Options, VariantSpec};
use crate::target::Variant;
use crate::tools::workbench::Library;
use itertools::{Itertools, iproduct};

pub fn running_here(library: &Library) -> impl Iterator<Item = &Variant> {
    let cpu = library.platform.host_cpu();
    library.variants.iter().filter(move |variant| cpu.as_ref().is_some_and(|cpu| cpu.covers(&variant.target)))
}

/// The user's options, and the best default level that runs here at each lane count and vector width, with
/// and without `inline-kept`.
pub fn add(options: &Options, library: &Library, lanes: &[u32]) -> Result<Options> {
    let Library { platform, baseline, .. } = library;
    let cpu = platform.host_cpu().filter(|cpu| cpu.covers(baseline)).ok_or_else(|| {
        let message = format!("this CPU cannot run code for {} ({})", platform.triple, baseline.cpu);
        Diagnostic::new(message).help("tune on the kind of machine that will run it").refused()
    })?;
    let levels = platform.variants(baseline, &Options::default())?;
    let level = levels.iter().rfind(|level| cpu.covers(&level.target)).unwrap_or(&levels[0]);

    let mut options = options.clone();
    if options.lanes.is_empty() && options.variants.is_empty() {
        // Any named variant replaces the default set, so that must be named too.
        options.variants = levels.iter().map(|level| platform.spec(baseline, level)).collect();
    }
    let own = library.variants.iter().map(|variant| variant.lanes).filter(|&lanes| lanes > 1);
    let counts = lanes.iter().copied().chain(own).sorted().dedup().collect_vec();
    let counts = if library.has_lanes { counts } else { vec![level.lanes] };
    let widths = if level.target.width == 512 { vec![None, Some(256)] } else { vec![None] };
    // Entries with no preference take the last variant that runs, which must stay as it is.
    let is_no_better = |spec: &VariantSpec| {
        library.variants.iter().any(|old| old.name == spec.name && !old.target.covers(&level.target))
    };
    let mut place = options.variants.iter().rposition(is_no_better).map_or(0, |position| position + 1);
    place = place.max(usize::from(options.lanes.is_empty() && baseline.covers(&level.target)));

    for (lanes, width, inline_kept) in iproduct!(counts, widths, [false, true]) {
        let name = [
            Some(level.name.clone()),
            library.has_lanes.then(|| format!("x{lanes}")),
            width.map(|bits| format!("w{bits}")),
            inline_kept.then(|| "inline".into()),
        ];
        let name = name.iter().flatten().join("_");
        let is_same = |old: &Variant| {
            (old.lanes, old.target.width, old.inline_kept)
                == (lanes, width.unwrap_or(level.target.width), inline_kept)
                && old.target.features == level.target.features
        };
        if !library.variants.iter().any(|old| old.name.eq_ignore_ascii_case(&name) || is_same(old)) {
            let inline_kept = (inline_kept || options.inline_kept).then_some(inline_kept);
            let spec = VariantSpec {
                name,
                lanes: Some(lanes),
                width,
                inline_kept,
                ..platform.spec(baseline, level)
            };
            options.variants.insert(place, spec);
            place += 1;
        }
    }
    Ok(options)
}
