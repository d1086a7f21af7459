//! The objects and archives of a link, in memory.

use crate::diagnostic::{Diagnostic, Result};
use crate::output::File;
use ar_archive_writer::{ArchiveKind, DEFAULT_OBJECT_READER, NewArchiveMember, write_archive_to_stream};
use object::read::archive::ArchiveFile;
use object::{Object, ObjectSection};
use std::collections::HashMap;
use std::path::{Path, PathBuf};

/// An object, or an archive of them.
pub struct Input {
    pub path: PathBuf,
    pub is_archive: bool,
    pub members: Vec<Member>,
    /// Whether the file on disk no longer holds these members.
    pub changed: bool,
}

pub struct Member {
    pub file: File,
    /// The symbols that the archive's index says it defines.
    pub symbols: Vec<String>,
}

impl Member {
    pub fn is_bitcode(&self) -> bool {
        self.file.bytes.starts_with(b"BC\xc0\xde")
    }

    /// The bitcode that the objects of the standard library carry.
    pub fn embedded_bitcode(&self) -> Option<&[u8]> {
        self.symbols.iter().find(|symbol| self.may_lend(symbol))?;
        object::File::parse(&*self.file.bytes).ok()?.section_by_name(".llvmbc")?.data().ok()
    }

    /// Whether a copy of this compiled function would mean the same. `core` and `alloc` have no state. `std`
    /// has, but it also holds instances of `Vec`'s insides, which other crates use.
    pub fn may_lend(&self, symbol: &str) -> bool {
        let is_stateless = self.file.name.starts_with("core-") || self.file.name.starts_with("alloc-");
        is_stateless
            || symbol.starts_with("_R") && symbol.contains("5alloc7raw_vec") && !symbol.starts_with("_RI")
    }
}

impl Input {
    pub fn read(path: &Path) -> Result<Self> {
        let bytes = fs_err::read(path)?;
        let is_archive = bytes.starts_with(&object::archive::MAGIC);
        let members = if is_archive {
            let damaged =
                |error| Diagnostic::new(format!("{} is damaged: {error}", path.display())).refused();
            members(&bytes).map_err(damaged)?
        } else {
            let name = path.file_name().unwrap_or_default().to_string_lossy().into();
            vec![Member { file: File { name, bytes }, symbols: Vec::new() }]
        };
        Ok(Self { path: path.into(), is_archive, members, changed: false })
    }

    /// Takes out the members that are bitcode.
    pub fn take_bitcode(&mut self) -> Vec<File> {
        let taken: Vec<_> = self.members.extract_if(.., |member| member.is_bitcode()).collect();
        self.changed |= !taken.is_empty();
        taken.into_iter().map(|member| member.file).collect()
    }

    /// The file as it now is, unless nothing is left of it.
    pub fn bytes(mut self) -> Result<Option<Vec<u8>>> {
        if !self.is_archive {
            return Ok(self.members.pop().map(|member| member.file.bytes));
        }
        let files = self.members.iter().map(|member| &member.file).filter(|file| file.name != "lib.rmeta");
        let members: Vec<_> = files
            .map(|file| NewArchiveMember::new(&file.bytes, &DEFAULT_OBJECT_READER, file.name.clone()))
            .collect();
        let mut archive = std::io::Cursor::new(Vec::new());
        write_archive_to_stream(&mut archive, &members, ArchiveKind::Gnu, false, None)?;
        Ok((!members.is_empty()).then(|| archive.into_inner()))
    }
}

fn members(bytes: &[u8]) -> object::Result<Vec<Member>> {
    let archive = ArchiveFile::parse(bytes)?;
    let mut symbols: HashMap<_, Vec<String>> = HashMap::new();
    for symbol in archive.symbols()?.into_iter().flatten() {
        let symbol = symbol?;
        let place = archive.member(symbol.offset())?.file_range();
        symbols.entry(place).or_default().push(String::from_utf8_lossy(symbol.name()).into());
    }
    let read = |member: object::Result<object::read::archive::ArchiveMember>| {
        let member = member?;
        let file =
            File { name: String::from_utf8_lossy(member.name()).into(), bytes: member.data(bytes)?.into() };
        Ok(Member { file, symbols: symbols.remove(&member.file_range()).unwrap_or_default() })
    };
    archive.members().map(read).collect()
}
