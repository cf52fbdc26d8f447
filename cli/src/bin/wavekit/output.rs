//! Where results go: into files, whole or not at all, or else to the terminal.

use std::io::BufWriter;
use std::path::{self, Path, PathBuf};

use anyhow::{Context, Result, ensure};
use tempfile::NamedTempFile;

use crate::npy::Array;
use crate::scalar::Scalar;
use crate::terminal;

/// The option of a command that gives one array.
#[derive(clap::Args)]
pub(crate) struct Output {
    /// Write the result to this .npy file. Without it, a preview is printed
    #[arg(short = 'o', long = "output", value_name = "FILE")]
    path: Option<PathBuf>,
}

impl Output {
    pub(crate) fn deliver<T: Scalar>(&self, title: &str, array: &Array<T>) -> Result<()> {
        match &self.path {
            Some(path) => Draft::write(path, array)?.publish(),
            None => Ok(terminal::preview(title, array)?),
        }
    }
}

/// The options of a command that gives values and their indices.
#[derive(clap::Args)]
pub(crate) struct Outputs {
    /// Write the values to this .npy file. With no file to write, a preview is printed
    #[arg(short = 'o', long = "output", value_name = "VALUES")]
    values: Option<PathBuf>,

    /// Write each value's position in its input row to this .npy file, as uint32
    #[arg(long, value_name = "FILE")]
    indices: Option<PathBuf>,
}

impl Outputs {
    /// Whether indices go to a file or into the preview.
    pub(crate) fn wants_indices(&self) -> bool {
        self.indices.is_some() || self.values.is_none()
    }

    pub(crate) fn deliver<T: Scalar>(&self, values: &Array<T>, indices: Option<&Array<u32>>) -> Result<()> {
        if self.values.is_none() && self.indices.is_none() {
            terminal::preview("values", values)?;
            return Ok(indices.map_or(Ok(()), |indices| terminal::preview("indices", indices))?);
        }
        // Neither file takes its name until both are written.
        let values = self.values.as_deref().map(|path| Draft::write(path, values)).transpose()?;
        let indices =
            self.indices.as_deref().zip(indices).map(|(path, array)| Draft::write(path, array)).transpose()?;
        if let (Some(values), Some(indices)) = (&values, &indices) {
            ensure!(values.path != indices.path, "values and indices cannot both go to {}", values.path.display());
        }
        values.into_iter().chain(indices).try_for_each(Draft::publish)
    }
}

/// A finished file that is deleted unless it is published.
struct Draft {
    file: NamedTempFile,
    path: PathBuf,
}

impl Draft {
    fn write<T: Scalar>(path: &Path, array: &Array<T>) -> Result<Self> {
        let write = || {
            // Publishing replaces whatever has the name, so follow links, and leave `/dev/null` and its like alone.
            let path = path.canonicalize().or_else(|_| path::absolute(path))?;
            ensure!(path.is_file() || !path.exists(), "it is not a regular file");
            let (folder, name) = path.parent().zip(path.file_name()).context("it is not a file's name")?;
            let folder = folder.canonicalize()?;

            let file = tempfile::Builder::new().make_in(&folder, |path| std::fs::File::create_new(path))?;
            array.write(BufWriter::new(file.as_file()))?;
            Ok(Self { file, path: folder.join(name) })
        };
        write().with_context(|| format!("cannot write {}", path.display()))
    }

    fn publish(self) -> Result<()> {
        let Self { file, path } = self;
        file.persist(&path).map(drop).with_context(|| format!("cannot write {}", path.display()))
    }
}
