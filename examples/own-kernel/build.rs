fn main() {
    wavekit_builder::Embed::new("kernel").run();
}
