//! A mixture of experts: routing tokens as DeepSeek-V3 does, and then grouping them by expert. The host waits only at the end.

const TOKENS: usize = 512;
const EXPERTS: usize = 256;
const K: usize = 8;

fn main() -> wavekit::Result<()> {
    let stream = wavekit::Device::auto()?.stream()?;
    let mut rng = fastrand::Rng::with_seed(0);
    let mut random = |len, scale: f32| stream.upload(&(0..len).map(|_| scale * (rng.f32() - 0.5)).collect::<Vec<_>>());
    let (logits, bias) = (random(TOKENS * EXPERTS, 8.0)?, random(EXPERTS, 0.01)?);
    let slots = || stream.zeros::<u32>(TOKENS * K);
    let (mut ids, mut sorted_ids, mut order, mut experts, mut loads) =
        (slots()?, slots()?, slots()?, slots()?, slots()?);
    let (mut weights, mut busy) = (stream.zeros(TOKENS * K)?, stream.zeros(1)?);

    // Slot `token * K + choice` gets an expert and its weight.
    let routing = stream.route(&logits, K, &mut weights, &mut ids).experts(EXPERTS);
    routing.bias(&bias).groups(8, 4).renormalize().scale(2.5).run()?;
    // The sort is stable, so each expert's slots stay in the order of their tokens.
    stream.sort_into(&ids, &mut sorted_ids).bits(0..EXPERTS.ilog2()).indices(&mut order).run()?;
    stream.unique(&sorted_ids, &mut experts, &mut busy).run_lengths(&mut loads).run()?;

    let busy = stream.download(&busy)?[0] as usize;
    let (experts, loads) = (stream.download(experts.slice(..busy)?)?, stream.download(loads.slice(..busy)?)?);
    let (ids, order) = (stream.download(&ids)?, stream.download(&order)?);
    let mut rest = &order[..];
    for (expert, load) in experts.into_iter().zip(loads) {
        let slots;
        (slots, rest) = rest.split_at(load as usize);
        assert!(slots.is_sorted() && slots.iter().all(|&slot| ids[slot as usize] == expert));
        if expert < 4 {
            println!(
                "expert {expert} takes tokens {:?}",
                slots.iter().map(|&slot| slot as usize / K).collect::<Vec<_>>()
            );
        }
    }
    assert!(rest.is_empty());
    println!("{busy} of {EXPERTS} experts have work");
    Ok(())
}
