//! One CSV file, row by row, as the profiler wrote it or as a spreadsheet saved it again.

use std::borrow::Cow;
use std::fs::File;
use std::io::{BufRead as _, BufReader, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, bail, ensure};
use csv::ByteRecord;
use flate2::read::MultiGzDecoder;

pub struct Sheet {
    path: PathBuf,
    reader: csv::Reader<BufReader<Box<dyn Read>>>,
    header: Vec<String>,
    record: ByteRecord,
    /// From 1 for the header, as a spreadsheet counts.
    row: usize,
    /// Where this is not a comma, a comma is the decimal point.
    delimiter: u8,
}

impl Sheet {
    pub fn open(path: &Path) -> Result<Self> {
        let shown = path.display();
        ensure!(
            path.is_file(),
            "{shown} is missing; name the folder that `rocprof-compute profile` wrote"
        );
        let file = File::open(path).with_context(|| format!("cannot read {shown}"))?;
        let bytes: Box<dyn Read> = match path.extension() {
            Some(extension) if extension == "gz" => Box::new(MultiGzDecoder::new(file)),
            _ => Box::new(file),
        };
        let mut input = BufReader::with_capacity(1 << 16, bytes);
        let start = input.fill_buf().with_context(|| unreadable(path))?;
        ensure!(
            !start.iter().take(4).any(|&byte| byte == 0),
            "{shown} is UTF-16, or not text; save it as CSV in UTF-8"
        );
        let first_line =
            start.split(|byte| matches!(byte, b'\n' | b'\r')).next().unwrap_or_default();
        let count = |delimiter: &u8| first_line.iter().filter(|&byte| byte == delimiter).count();
        let delimiter = [b'\t', b';', b','].into_iter().max_by_key(count).unwrap_or(b',');

        let reader = csv::ReaderBuilder::new()
            .delimiter(delimiter)
            .has_headers(false)
            .flexible(true)
            .from_reader(input);
        let mut sheet = Self {
            path: path.to_owned(),
            reader,
            header: Vec::new(),
            record: ByteRecord::new(),
            row: 0,
            delimiter,
        };
        // Excel's `sep=;` line names the delimiter, and is no row.
        let has_header =
            sheet.next_record()? && (!sheet.text(0).starts_with("sep=") || sheet.next_record()?);
        ensure!(has_header, "{shown} is empty; profile the workload again");
        sheet.header =
            (0..sheet.record.len()).map(|index| sheet.text(index).into_owned()).collect();
        Ok(sheet)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn header(&self) -> &[String] {
        &self.header
    }

    pub fn index_of(&self, column: &str) -> Result<usize> {
        self.header.iter().position(|name| name == column).with_context(|| {
            format!(
                "{} has no column `{column}`; restore the profiler's header",
                self.path.display()
            )
        })
    }

    /// Moves to the next row. False at the end.
    pub fn advance(&mut self) -> Result<bool> {
        if !self.next_record()? {
            return Ok(false);
        }
        let (found, expected) = (self.record.len(), self.header.len());
        if found < expected || self.record.iter().skip(expected).any(|extra| !extra.is_empty()) {
            let cure = "the file is cut short, or has a stray quote or separator; restore it";
            bail!(
                "{}: the row has {found} values, and the header has {expected}; {cure}",
                self.place(found.min(expected))
            );
        }
        Ok(true)
    }

    /// A spreadsheet's row of totals would otherwise count as one more dispatch.
    pub fn refuse_totals(&self) -> Result<()> {
        let id = self.header.iter().position(|name| name == "Dispatch_ID");
        let is_total = id.is_some_and(|id| self.number(id).map_or(true, f64::is_nan))
            || self.record.iter().take(2).any(|cell| matches!(cell, b"Total" | b"TOTAL"));
        ensure!(
            !is_total,
            "{}: this row is no dispatch; remove totals and other added rows",
            self.place(id.unwrap_or(0))
        );
        Ok(())
    }

    /// Passes over the empty rows that spreadsheets leave at the end.
    fn next_record(&mut self) -> Result<bool> {
        while self
            .reader
            .read_byte_record(&mut self.record)
            .with_context(|| unreadable(&self.path))?
        {
            self.row += 1;
            if !self.record.as_slice().trim_ascii().is_empty() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    pub fn text(&self, index: usize) -> Cow<'_, str> {
        String::from_utf8_lossy(self.record.get(index).unwrap_or_default().trim_ascii())
    }

    /// NaN for a blank cell.
    pub fn number(&self, index: usize) -> Result<f64> {
        let bytes = self.record.get(index).unwrap_or_default();
        if (1..16).contains(&bytes.len()) && bytes.iter().all(u8::is_ascii_digit) {
            return Ok(
                bytes.iter().fold(0, |number, digit| number * 10 + u64::from(digit - b'0')) as f64
            );
        }
        let text = self.text(index);
        if ["", "n/a", "na", "none"].iter().any(|blank| text.eq_ignore_ascii_case(blank)) {
            return Ok(f64::NAN);
        }
        let may_be_thousands = |(whole, rest): (&str, &str)| {
            (1..=3).contains(&whole.len()) && whole != "0" && rest.len() == 3
        };
        let separator = if self.delimiter == b';' { '.' } else { ',' };
        if text.split_once(separator).is_some_and(may_be_thousands) {
            bail!(
                "{}: `{text}` may be a fraction or have a thousands separator; save the file without those",
                self.place(index)
            );
        }
        let number =
            if self.delimiter != b',' { text.replacen(',', ".", 1).parse() } else { text.parse() };
        number.ok().with_context(|| {
            format!("{}: `{}` is not a number; correct it or leave it blank, and use no thousands separators", self.place(index), &text[..text.floor_char_boundary(40)])
        })
    }

    fn place(&self, index: usize) -> String {
        let name = self.header.get(index).map(|name| format!(" (`{name}`)")).unwrap_or_default();
        format!("{}, row {}, column {}{name}", self.path.display(), self.row, index + 1)
    }
}

fn unreadable(path: &Path) -> String {
    format!("cannot read {}; if it is cut short, profile the workload again", path.display())
}
