use std::io::{self, Write};

use model::{BlockBox, BlockPos};
use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};

use crate::Sample;

pub(super) fn write(samples: &[Sample], area: BlockBox, out: &mut impl Write) -> io::Result<()> {
    let samples = samples.iter().map(|sample| SampleJson { sample, area });
    Ok(serde_json::Serializer::new(out).collect_seq(samples)?)
}

#[derive(Clone, Copy)]
struct SampleJson<'a> {
    sample: &'a Sample,
    area: BlockBox,
}

impl Serialize for SampleJson<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let Some(entities) = &self.sample.entities else { return BlocksJson(*self).serialize(out) };
        let inside: Vec<_> = entities.iter().filter(|e| self.area.contains(e.position())).collect();
        let mut map = out.serialize_map(Some(2))?;
        map.serialize_entry("blocks", &BlocksJson(*self))?;
        map.serialize_entry("entities", &inside)?;
        map.end()
    }
}

struct BlocksJson<'a>(SampleJson<'a>);

impl Serialize for BlocksJson<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let SampleJson { sample, area: BlockBox { min, max } } = self.0;
        let positions = (min.x..=max.x).flat_map(|x| {
            (min.y..=max.y).flat_map(move |y| (min.z..=max.z).map(move |z| BlockPos { x, y, z }))
        });
        out.collect_seq(positions.filter_map(|pos| {
            let state = sample.block(pos).filter(|state| !state.is_air())?;
            Some((&state.id, pos, &state.properties))
        }))
    }
}
