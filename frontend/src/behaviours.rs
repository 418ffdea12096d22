//! `zztbox behaviours`.

use std::process::ExitCode;

use anyhow::Result;
use rayon::prelude::*;
use serde_json::json;
use zztbox_lab::behaviours::{self, Bench, Outcome};
use zztbox_roms::Store;

use crate::cli::Behaviours;
use crate::{progress, report};

pub fn run(options: Behaviours) -> Result<ExitCode> {
    let bench = Bench::new(options.engine.clone(), Store::in_data_folder()?)?;
    let claims = Vec::from_iter(behaviours::all());
    let bar = progress::bar("Trying", claims.len());
    let outcomes: Vec<_> = claims
        .par_iter()
        .with_max_len(1)
        .map(|claim| claim.try_on(&bench))
        .inspect(|_| bar.inc(1))
        .collect();
    drop(bar);
    let kept = outcomes.iter().filter(|outcome| matches!(outcome, Outcome::Kept)).count();
    let rows = claims.iter().zip(&outcomes).map(|(claim, outcome)| match outcome {
        Outcome::Kept => (claim, "kept", None),
        Outcome::Gone(detail) => (claim, "gone", Some(detail)),
        Outcome::Unclear(detail) => (claim, "unclear", Some(detail)),
    });
    if options.json {
        let row = |(claim, result, detail): (&&behaviours::Claim, _, _)| json!({"name": claim.name, "claim": claim.text, "result": result, "detail": detail});
        report::print_json(
            &json!({"engine": options.engine, "behaviours": Vec::from_iter(rows.map(row))}),
        )?;
    } else {
        for (claim, result, detail) in rows {
            report::print(format_args!("{result:<8}{:<22}{}", claim.name, claim.text))?;
            detail.map_or(Ok(()), |detail| report::print(format_args!("{:30}({detail})", "")))?;
        }
        report::print(format_args!(
            "{} keeps {kept} of {} behaviours.",
            options.engine,
            claims.len()
        ))?;
    }
    Ok(if kept == claims.len() { ExitCode::SUCCESS } else { report::FINDING.into() })
}
