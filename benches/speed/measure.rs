//! Times two processes in turn, and prints a row of their medians.

use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, fs};

use crate::role;

pub(crate) const CRDGEN: &str = env!("CARGO_BIN_EXE_crdgen");

const MOST_RUNS: usize = 7;
/// A row that has taken this long is not run again.
const LONG_ENOUGH: Duration = Duration::from_secs(15);

pub(crate) struct Job {
    /// The program and its arguments.
    words: Vec<String>,
    role: Option<&'static str>,
    code: i32,
}

impl Job {
    pub(crate) fn program(program: &str, args: &[&str]) -> Self {
        let words = [program].into_iter().chain(args.iter().copied());
        Self {
            words: words.map(str::to_owned).collect(),
            role: None,
            code: 0,
        }
    }

    pub(crate) fn crdgen(args: &[&str]) -> Self {
        Self::program(CRDGEN, args)
    }

    /// The benchmark itself, in a [`role`].
    pub(crate) fn in_role(role: &'static str, args: &[&str]) -> Self {
        Self {
            role: Some(role),
            ..Self::program(env::current_exe().unwrap().to_str().unwrap(), args)
        }
    }

    pub(crate) fn exits(self, code: i32) -> Self {
        Self { code, ..self }
    }

    /// Milliseconds and MiB.
    fn run(&self) -> [f64; 2] {
        let mut command = Command::new("time");
        command
            .arg("--format=\n%M")
            .args(&self.words)
            .envs(self.role.map(|role| (role::VARIABLE, role)))
            .stdout(Stdio::null());
        let start = Instant::now();
        let output = command.output().expect("the benchmark needs GNU time");
        let time = start.elapsed().as_secs_f64() * 1e3;
        let stderr = String::from_utf8_lossy(&output.stderr);
        let code = output.status.code();
        assert_eq!(code, Some(self.code), "{:?}: {stderr}", self.words);
        let kibibytes: f64 = stderr.lines().last().unwrap().parse().unwrap();
        [time, kibibytes / 1024.0]
    }
}

/// The seconds of CPU that the finished child processes have used, where Linux tells it.
pub(crate) fn cpu_of_children() -> f64 {
    const TICKS_PER_SECOND: f64 = 100.0;
    let stat = fs::read_to_string("/proc/self/stat").unwrap_or_default();
    let after_name = stat.rsplit(") ").next().unwrap_or_default();
    // `cutime` and `cstime` in proc_pid_stat(5).
    let ticks = after_name.split(' ').skip(13).take(2);
    ticks
        .map(|ticks| ticks.parse::<f64>().unwrap())
        .sum::<f64>()
        / TICKS_PER_SECOND
}

pub(crate) fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

pub(crate) fn compare(name: &str, job: &Job, baseline: &Job) {
    let (start, mut runs) = (Instant::now(), Vec::new());
    while runs.len() < MOST_RUNS && start.elapsed() < LONG_ENOUGH {
        runs.push([job.run(), baseline.run()]);
    }
    let of = |side: usize| {
        [0, 1].map(|figure| median(runs.iter().map(|run| run[side][figure]).collect()))
    };
    let ([time, memory], [base_time, base_memory]) = (of(0), of(1));
    println!(
        "| {name} | {time:.0} ms, {memory:.0} MiB | {base_time:.0} ms, {base_memory:.0} MiB | {:.2}× | {:.2}× |",
        time / base_time,
        memory / base_memory,
    );
}

/// Compares the job for ten times `size` with that for `size`.
pub(crate) fn tenfold(name: &str, size: usize, job: &dyn Fn(usize) -> Job) {
    let name = format!("{name}: {} against {size}", size * 10);
    compare(&name, &job(size * 10), &job(size));
}
