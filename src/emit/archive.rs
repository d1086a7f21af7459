//! The static library, in the platform's own format.

use crate::diagnostic::Result;
use crate::output::File;
use crate::target::{Format, Platform};
use ar_archive_writer::{ArchiveKind, DEFAULT_OBJECT_READER, NewArchiveMember, write_archive_to_stream};
use std::io::Cursor;

pub fn of(platform: &Platform, objects: &[File]) -> Result<Vec<u8>> {
    let kind = match platform.format {
        Format::Elf => ArchiveKind::Gnu,
        Format::MachO => ArchiveKind::Darwin,
        Format::Coff => ArchiveKind::Coff,
    };
    let members: Vec<_> = objects
        .iter()
        .map(|file| NewArchiveMember::new(&file.bytes, &DEFAULT_OBJECT_READER, file.name.clone()))
        .collect();
    let mut archive = Cursor::new(Vec::new());
    write_archive_to_stream(&mut archive, &members, kind, false, None)?;
    Ok(archive.into_inner())
}
