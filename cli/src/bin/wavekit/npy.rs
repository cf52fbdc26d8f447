//! Reading and writing NumPy's `.npy` files.

use std::fs::{File, Metadata};
use std::io::{self, BufReader, Write};
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail, ensure};
use half::f16;
use npyz::{DType, NpyFile, NpyHeader, Order, TypeChar, WriteOptions, WriterBuilder};

use crate::scalar::Scalar;

/// An array in C order. One that was read has at least one axis.
pub(crate) struct Array<T: Scalar> {
    /// The type in the file, which has a byte order.
    pub(crate) dtype: DType,
    pub(crate) shape: Vec<u64>,
    pub(crate) data: Vec<T::Key>,
}

impl<T: Scalar> Array<T> {
    pub(crate) fn new(shape: Vec<u64>, data: Vec<T::Key>) -> Self {
        Self { dtype: T::default_dtype(), shape, data }
    }

    /// The length of the last axis.
    pub(crate) fn row_len(&self) -> usize {
        self.shape.last().map_or(1, |&len| len as usize)
    }

    /// The shape and the number of elements that are left when each row is cut to `k`.
    pub(crate) fn cut_to(&self, k: usize) -> Result<(Vec<u64>, usize)> {
        let len = self.row_len();
        ensure!(k <= len, "cannot choose {k} of the {len} along the last axis");
        let shape = self.shape[..self.shape.len() - 1].iter().copied().chain([k as u64]).collect();
        Ok((shape, self.data.len().checked_div(len).unwrap_or(0) * k))
    }

    pub(crate) fn write(&self, to: impl Write) -> io::Result<()> {
        let mut writer = WriteOptions::new().dtype(self.dtype.clone()).shape(&self.shape).writer(to).begin_nd()?;
        writer.extend(self.data.iter().map(|&key| T::from_key(key)))?;
        writer.finish()
    }
}

/// Code that is generic over the type that a file turns out to hold.
pub(crate) trait Visitor {
    fn visit<T: Scalar>(self, array: Array<T>) -> Result<()>;
}

/// Reads the file at `path` and hands its array to `visitor`.
pub(crate) fn read<V: Visitor>(path: &Path, visitor: V) -> Result<()> {
    let context = || format!("cannot read {}", path.display());
    let (file, size) = open(path).with_context(context)?;
    let dtype = file.dtype();
    let scalar = if let DType::Plain(scalar) = &dtype { Some((scalar.type_char(), scalar.size_field())) } else { None };

    macro_rules! dispatch {
        ($($kind:ident $size:literal => $type:ty),*) => {
            match scalar {
                $(Some((TypeChar::$kind, $size)) => visitor.visit(load::<$type>(file, size).with_context(context)?),)*
                _ => bail!("{}: dtype {} is not bool, an integer, or a float of 16 to 64 bits", context(), dtype.descr()),
            }
        };
    }
    dispatch! {
        Bool 1 => bool,
        Uint 1 => u8, Uint 2 => u16, Uint 4 => u32, Uint 8 => u64,
        Int 1 => i8, Int 2 => i16, Int 4 => i32, Int 8 => i64,
        Float 2 => f16, Float 4 => f32, Float 8 => f64
    }
}

/// Reads a file's header. Also gives the size of the whole, which a pipe does not have.
fn open(path: &Path) -> Result<(NpyFile<impl io::Read>, Option<u64>)> {
    let file = File::open(path)?;
    let size = Some(file.metadata()?).filter(Metadata::is_file).map(|metadata| metadata.len());
    let mut reader = BufReader::new(file);
    let header = NpyHeader::from_reader(PlainHeader { reader: &mut reader, brackets: 0 });
    let header = header.map_err(|error| cut_short(error, "the end of its header"))?;
    Ok((NpyFile::with_header(header, reader), size))
}

/// Refuses a header with many brackets, whose nesting can take the parser exponential time. A plain array's has two.
struct PlainHeader<R> {
    reader: R,
    brackets: usize,
}

impl<R: io::Read> io::Read for PlainHeader<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        const MAX_BRACKETS: usize = 10;
        let len = self.reader.read(buffer)?;
        self.brackets += buffer[..len].iter().filter(|byte| b"([{".contains(byte)).count();
        if self.brackets > MAX_BRACKETS {
            return Err(io::Error::other("its header is not that of an array of plain numbers"));
        }
        Ok(len)
    }
}

fn load<T: Scalar>(file: NpyFile<impl io::Read>, size: Option<u64>) -> Result<Array<T>> {
    let (dtype, shape, order) = (file.dtype(), file.shape().to_vec(), file.order());
    let strides = file.strides().to_vec();
    ensure!(!shape.is_empty(), "it holds a single number, which has no axis to work along");
    let len = shape.iter().try_fold(1u64, |len, &axis| len.checked_mul(axis));
    let len = len.with_context(|| format!("its shape, {shape:?}, has 2^64 elements or more"))?;

    let elements = format!("the {len} elements of its shape, {shape:?}");
    ensure!(size.is_none_or(|size| len <= size / size_of::<T>() as u64), "it ends before {elements}");
    let mut data = Vec::new();
    data.try_reserve_exact(len.try_into()?).map_err(|_| anyhow!("there is no memory for {elements}"))?;
    for scalar in file.data::<T>()? {
        data.push(scalar.map_err(|error| cut_short(error, &elements))?.into_key());
    }
    if order == Order::Fortran {
        data = (0..len).map(|index| data[position(index, &shape, &strides)]).collect();
    }
    Ok(Array { dtype, shape, data })
}

/// Says what was `missing`, if the error is that the file ended.
fn cut_short(error: io::Error, missing: &str) -> anyhow::Error {
    if error.kind() == io::ErrorKind::UnexpectedEof { anyhow!("it ends before {missing}") } else { error.into() }
}

/// Where an array with these strides keeps the element that is at `index` in C order.
fn position(mut index: u64, shape: &[u64], strides: &[u64]) -> usize {
    let mut position = 0;
    for (len, stride) in shape.iter().zip(strides).rev() {
        position += index % len * stride;
        index /= len;
    }
    position as usize
}
