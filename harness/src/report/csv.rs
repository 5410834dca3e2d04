//! A report as one CSV table, with a line for each program and configuration.

use super::{Configuration, Report};

const HEADINGS: [&str; 13] = [
    "program",
    "configuration",
    "verdict",
    "frames",
    "speedup",
    "cycles",
    "p99_frame",
    "worst_frame",
    "dropped_frames",
    "words",
    "code_words",
    "seconds",
    "cause",
];

impl Report {
    pub fn to_csv(&self) -> Vec<u8> {
        let mut writer = csv::Writer::from_writer(Vec::new());
        writer.write_record(HEADINGS).expect("memory can be written");
        for (program, row) in self.programs.iter().flat_map(|one| one.rows.iter().map(move |row| (one, row))) {
            let configuration = match &row.configuration {
                Configuration::Tier(_) => row.configuration.to_string().replace('-', ""),
                other => inert(&other.to_string()),
            };
            let mut record =
                vec![inert(&program.program), configuration, row.verdict.name().into(), program.frames.to_string()];
            if let Some(of) = row.verdict.figures() {
                let counts = [of.cycles, of.p99_frame, of.worst_frame, of.dropped_frames, of.words, of.code_words];
                record.push(format!("{:.4}", of.speedup));
                record.extend(counts.map(|count| count.to_string()));
            }
            record.resize(HEADINGS.len() - 2, String::new());
            record.push(row.seconds.map_or(String::new(), |seconds| format!("{seconds:.3}")));
            record.push(inert(row.verdict.cause().unwrap_or_default()));
            writer.write_record(record).expect("every record has a field for each heading");
        }
        writer.into_inner().expect("memory can be written")
    }
}

/// `text` as a cell that no spreadsheet takes for a formula, even one that splits cells at `;` or at tabs.
fn inert(text: &str) -> String {
    let guard = |part: &str| match part.trim_start_matches([' ', '"']).starts_with(['=', '+', '-', '@']) {
        true => format!("'{part}"),
        false => part.to_owned(),
    };
    crate::table::one_line(text).split_inclusive(';').map(guard).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn formulas_stay_text() {
        let cells = ["=1+1", "\t@a", "a;-1", "a-1.asm"].map(super::inert);
        assert_eq!(cells, ["'=1+1", "' @a", "a;'-1", "a-1.asm"]);
    }
}
