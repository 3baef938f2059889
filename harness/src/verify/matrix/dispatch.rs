//! Shares out the runs of all submissions among the workers.

use std::collections::HashMap;
use std::sync::{Condvar, Mutex, PoisonError};
use std::time::Duration;

use super::agenda::{Agenda, Column, Setting, Step};
use super::{Matrix, Place};
use crate::pool::locked;
use crate::report::ProblemReport;
use crate::verify::history::History;
use crate::verify::verification::TestRunner;
use crate::{Error, Event};

/// A brief run gets a tenth of the time limit, and at least this.
const SHORTEST_BRIEF: Duration = Duration::from_millis(100);

/// Each agenda comes with its submission's row.
struct Board<'a> {
    agendas: Mutex<Vec<(usize, Agenda<'a>)>>,
    changed: Condvar,
}

impl Board<'_> {
    /// The next run and the place of its agenda. Waits while a run that is under way may lead to more.
    fn take(&self) -> Option<(usize, usize, Step)> {
        let mut agendas = locked(&self.agendas);
        loop {
            // Slow submissions start first, so that their long runs go beside the others.
            let ready = agendas
                .iter_mut()
                .enumerate()
                .filter_map(|(place, (row, agenda))| {
                    let rank = (agenda.running.len(), !agenda.is_slow(), agenda.finished);
                    Some((rank, (place, *row, agenda.peek()?)))
                });
            if let Some((_, (place, row, step))) = ready.min_by_key(|(rank, _)| *rank) {
                agendas[place].1.start(step);
                return Some((place, row, step));
            }
            if agendas.iter().all(|(_, agenda)| agenda.running.is_empty()) {
                return None;
            }
            agendas = self
                .changed
                .wait(agendas)
                .unwrap_or_else(PoisonError::into_inner);
        }
    }
}

impl Matrix<'_> {
    /// Runs the submissions. The report gets the results so far even if that ends in an error.
    pub(super) fn fill(
        &self,
        limit: Duration,
        stops_early: bool,
        history: &History,
        report: &mut ProblemReport,
    ) -> Result<(), Error> {
        let setting = Setting {
            columns: self.columns(),
            scoring: self.work.package.scoring.as_ref(),
            stops_early,
            limit_ms: limit.as_millis() as u64,
            margin_ms: self.margin(limit).as_millis() as u64,
        };
        let agenda = |row: usize| {
            let name = &report.submissions[row].name;
            let before = report
                .tests
                .iter()
                .map(|test| history.failed(name, &test.name));
            (
                row,
                Agenda::new(&setting, self.rules[row].clone(), before.collect()),
            )
        };
        let rows = (0..self.programs.len()).filter(|&row| self.programs[row].is_some());
        let board = Board {
            agendas: Mutex::new(rows.map(agenda).collect()),
            changed: Condvar::new(),
        };
        (self.work.listener)(Event::Stage("running submissions"));
        let outcome = crate::pool::map(
            self.work.jobs,
            &vec![(); self.work.jobs.max(1)],
            || self.work.runner(),
            |runner, ()| self.serve(runner, &board, limit),
        );
        for (row, agenda) in std::mem::take(&mut *locked(&board.agendas)) {
            let row = &mut report.submissions[row];
            let mut cells = agenda.cells.iter().zip(&setting.columns);
            row.stopped_early = outcome.is_ok()
                && !agenda.is_abandoned
                && cells.clone().all(|(_, column)| column.twin.is_some())
                && cells.any(|(cell, _)| cell.is_none());
            row.results = agenda.cells;
        }
        outcome.map(drop)
    }

    fn columns(&self) -> Vec<Column> {
        let mut first = HashMap::new();
        let columns = self
            .surveys
            .iter()
            .enumerate()
            .map(|(index, survey)| Column {
                bytes: survey.facts.bytes,
                twin: (survey.content.as_ref())
                    .map(|content| *first.entry(content).or_insert(index)),
            });
        columns.collect()
    }

    fn serve(&self, runner: &mut TestRunner, board: &Board, limit: Duration) -> Result<(), Error> {
        while let Some((agenda, row, step)) = board.take() {
            let place = Place {
                row,
                column: step.column(),
            };
            let cell = match step {
                _ if hackwood_checker::interrupted() => Err(Error::Interrupted),
                Step::Full(_) => self.cell(runner, place, limit),
                Step::Margin(_) => self.cell_with_margin(runner, place, limit),
                Step::Brief(_) => {
                    self.cell(runner, place, (limit / 10).max(SHORTEST_BRIEF).min(limit))
                }
            };
            let cell = self.work.survive(&self.describe(place), cell);
            let mut agendas = locked(&board.agendas);
            agendas[agenda]
                .1
                .record(step, cell.as_ref().ok().cloned().flatten());
            if cell.is_err() {
                agendas.iter_mut().for_each(|(_, agenda)| agenda.abandon());
            }
            let sum = |count: fn(&Agenda) -> usize| {
                agendas.iter().map(|(_, one)| count(one) as u64).sum()
            };
            let (done, left): (u64, u64) = (sum(|one| one.finished), sum(|one| one.remaining()));
            drop(agendas);
            board.changed.notify_all();
            (self.work.listener)(Event::Steps {
                done,
                total: done + left,
            });
            cell?;
        }
        Ok(())
    }
}
