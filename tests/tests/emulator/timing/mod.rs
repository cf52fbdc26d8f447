//! Missing waits and hazards are found, both by following every path and by running the kernel.

mod counters;
mod hazards;
mod paths;
mod planted;
mod running;
mod unemulated;
