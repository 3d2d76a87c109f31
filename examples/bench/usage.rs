//! What a process has used, from Linux's `/proc`. Elsewhere there is no answer.

use std::fs::read_to_string;

/// `/proc` counts in hundredths of a second, whatever the kernel's own tick.
const MICROS_A_TICK: f64 = 10_000.0;

/// User and system time of all threads, those that have ended too.
pub fn cpu_micros(pid: u32) -> Option<f64> {
    let stat = read_to_string(format!("/proc/{pid}/stat")).ok()?;
    let (_, after_name) = stat.rsplit_once(')')?;
    let times = after_name.split_whitespace().skip(11).take(2);
    times.map(|ticks| Some(ticks.parse::<f64>().ok()? * MICROS_A_TICK)).sum()
}

/// Leaves out what the kernel holds for the process: socket buffers, and a stack for each thread.
pub fn resident_kib(pid: u32) -> Option<f64> {
    let summary = read_to_string(format!("/proc/{pid}/smaps_rollup")).ok()?;
    let line = summary.lines().find_map(|line| line.strip_prefix("Rss:"))?;
    line.split_whitespace().next()?.parse().ok()
}
