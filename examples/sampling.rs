//! Top-k sampling: drawing a language model's next token from its 50 likeliest. Only those leave the GPU.

const VOCABULARY: usize = 50_257;
const K: usize = 50;
const TEMPERATURE: f32 = 0.8;

const PROMPTS: [&str; 4] = [
    "The capital of France is the city of",
    "One, two, three, four,",
    "She poured herself a cup of",
    "The United States of",
];

fn main() -> anyhow::Result<()> {
    let logits: Vec<f32> = npyz::NpyFile::new(&include_bytes!("data/logits.npy")[..])?.into_vec()?;

    let stream = wavekit::Device::auto()?.stream()?;
    let logits = stream.upload(&logits)?;
    let (mut best, mut tokens) = (stream.zeros(PROMPTS.len() * K)?, stream.zeros(PROMPTS.len() * K)?);
    stream.top_k(&logits, K).row_len(VOCABULARY).values(&mut best).indices(&mut tokens).run()?;
    let (best, tokens) = (stream.download(&best)?, stream.download(&tokens)?);

    // The candidates come in order and ties are settled, so a seed draws the same token on every device.
    let mut rng = fastrand::Rng::with_seed(7);
    for (prompt, (logits, tokens)) in PROMPTS.iter().zip(best.chunks(K).zip(tokens.chunks(K))) {
        let weights: Vec<f32> = logits.iter().map(|logit| ((logit - logits[0]) / TEMPERATURE).exp()).collect();
        let total: f32 = weights.iter().sum();
        let mut left = rng.f32() * total;
        let drawn = weights.iter().position(|weight| {
            left -= weight;
            left < 0.0
        });
        let drawn = drawn.unwrap_or(K - 1);
        println!("{prompt}: token {}, which had a chance of {:.1}%", tokens[drawn], 100.0 * weights[drawn] / total);
    }
    assert!(tokens.into_iter().step_by(K).eq([262, 1936, 8887, 2253]), "the likeliest are the, five, tea and America");
    Ok(())
}
