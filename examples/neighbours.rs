//! Nearest neighbours: the tokens most like each of 32 others, from their cosine similarities.

const CANDIDATES: usize = 2000;
const K: usize = 4;

/// Row `i` of the similarities is that of this token plus `i`.
const FIRST_QUERY: u32 = 1000;

fn main() -> anyhow::Result<()> {
    let similarities: Vec<f32> = npyz::NpyFile::new(&include_bytes!("data/similarity.npy")[..])?.into_vec()?;
    let queries = similarities.len() / CANDIDATES;

    let stream = wavekit::Device::auto()?.stream()?;
    let similarities = stream.upload(&similarities)?;
    let (mut scores, mut tokens) = (stream.zeros(queries * K)?, stream.zeros(queries * K)?);
    stream.top_k(&similarities, K).row_len(CANDIDATES).values(&mut scores).indices(&mut tokens).run()?;

    let (scores, tokens) = (stream.download(&scores)?, stream.download(&tokens)?);
    for (query, (tokens, scores)) in (FIRST_QUERY..).zip(tokens.chunks(K).zip(scores.chunks(K))) {
        assert_eq!(tokens[0], query, "a token is most like itself");
        println!("{query}: {:4?} at {:.3?}", &tokens[1..], &scores[1..]);
    }
    assert_eq!(tokens[..K], [1000, 874, 1847, 453]);
    Ok(())
}
