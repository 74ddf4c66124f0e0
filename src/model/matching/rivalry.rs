//! Turns each pair's own odds into its chance, given that an old record has one successor at most, and that a new one
//! seldom has two forerunners. This is belief propagation: each record in turn tells its pairs how taken it is.

use super::pairs::Pairs;

const ROUNDS: usize = 12;
/// A pair with lower log-odds is nobody's rival.
const HOPELESS: f32 = -7.0;
const HIGHEST: f32 = 60.0;

struct Claim {
    pair: usize,
    old: u32,
    new: u32,
    odds: f64,
    /// The odds that are left when the old record's other claims have had their share.
    pull: f64,
    /// The factor by which the new record's other claims lower the odds.
    room: f64,
}

/// `merging` is the factor by which a second old record is less likely than the first. `is_taken` tells the new records
/// that have one already. `chances` comes with each pair's log-odds.
pub fn settle(pairs: &Pairs, chances: &mut [f32], merging: f64, is_taken: &[bool]) {
    let mut claims = Vec::new();
    for old in pairs.olds() {
        // However taken the best one's new record is, that costs it no more than `merging`.
        let best = chances[pairs.of(old)].iter().fold(f32::MIN, |best, weight| weight.max(best));
        let least = HOPELESS + (best + merging.ln() as f32).max(0.0);
        for pair in pairs.of(old) {
            let weight = std::mem::take(&mut chances[pair]);
            if weight > least {
                let odds = f64::from(weight.min(HIGHEST)).exp();
                claims.push(Claim { pair, old, new: pairs.all[pair].new, odds, pull: 0.0, room: 1.0 });
            }
        }
    }
    // For each new record, the log of the product of (1 + merging × pull) over its claims.
    let mut crowding = vec![0.0; is_taken.len()];
    for _ in 0..ROUNDS {
        crowding.fill(0.0);
        for claims in claims.chunk_by_mut(|a, b| a.old == b.old) {
            for at in 0..claims.len() {
                let others = claims.iter().enumerate().filter(|(other, _)| *other != at);
                let others: f64 = others.map(|(_, claim)| claim.odds * claim.room).sum();
                claims[at].pull = (merging * claims[at].odds / (1.0 + others)).ln_1p();
                crowding[claims[at].new as usize] += claims[at].pull;
            }
        }
        let mut has_moved = false;
        for claim in &mut claims {
            let free = (claim.pull - crowding[claim.new as usize]).min(0.0).exp();
            let room = if is_taken[claim.new as usize] { merging } else { (free + (1.0 - free) / merging).recip() };
            has_moved |= (room / claim.room - 1.0).abs() > 0.05;
            claim.room = room;
        }
        if !has_moved {
            break;
        }
    }
    for claims in claims.chunk_by(|a, b| a.old == b.old) {
        let all = 1.0 + claims.iter().map(|claim| claim.odds * claim.room).sum::<f64>();
        for claim in claims {
            chances[claim.pair] = (claim.odds * claim.room / all) as f32;
        }
    }
}
